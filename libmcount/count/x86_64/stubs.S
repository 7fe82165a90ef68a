/* Where the stubs of libmcount/count/stubs.h jump to, with their slot in %r11.  As
   in a PLT, only %r11, the flags and what lies below the stack may change.  */

#include "libmcount/base/x86_64/asm.h"
#include "libmcount/count/x86_64/probe.h"

/* Count the call and go on to the function if its arc is in its slot of the
   cache, or with NEIGHBOUR in the other.  */
.macro TRY miss, neighbour=0
	HASH	%r10, SLOT_FUNCTION(%r11), (%rsp)
	PROBE	%r10, SLOT_FUNCTION(%r11), (%rsp), \miss, \neighbour
	GO_ON
.endm

.macro RESTORE
	mov	-8(%rsp), %rax
	mov	-16(%rsp), %r10
.endm

.macro GO_ON
	RESTORE
	jmp	*SLOT_TARGET(%r11)
.endm

FUNCTION hook_libcall
	mov	%rax, -8(%rsp)
	mov	%r10, -16(%rsp)
	TRY	1f
1:	cmpl	$0, arc_cache_mask(%rip)
	jne	2f
	GO_ON
2:	TRY	3f, neighbour=1
3:	RESTORE
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	and	$-16, %rsp
	/* Twice %rax keeps the stack aligned.  */
	.irp	register, rax, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	push	%\register
	.endr
	mov	%r11, %rdi
	mov	8(%rbp), %rsi
	call	count_libcall
	.irp	register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop	%\register
	.endr
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	jmp	*SLOT_TARGET(%r11)
END hook_libcall

FUNCTION hook_resolver
	mov	%r11, %rdx
	jmp	stubs_resolve
END hook_resolver
