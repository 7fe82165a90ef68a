/* The hooks for x86-64; libmcount/count/arcs.h describes the cache that they probe.
   mcount and __fentry__ run where the compiler expects no call, so they keep
   every register but %r11 and the flags.  */

#include "libmcount/base/x86_64/asm.h"
#include "libmcount/count/x86_64/probe.h"

.macro RETURN
	pop	%rax
	.cfi_adjust_cfa_offset -8
	ret
	.cfi_adjust_cfa_offset 8
.endm

/* Return if the call is in one of its two slots or recording is off.  CALLER
   is as seen with %rax pushed.  Up to the first return, mcount's path fills one
   cache line.  */
.macro COUNT caller, caller32
	push	%rax
	.cfi_adjust_cfa_offset 8
	HASH	%r11, 8(%rsp), \caller32
	PROBE	%r11, 8(%rsp), \caller, 1f
	RETURN
1:	cmpl	$0, arc_cache_mask(%rip)
	je	2f
	HASH	%r11, 8(%rsp), \caller32
	PROBE	%r11, 8(%rsp), \caller, 3f, neighbour=1
2:	RETURN
3:	pop	%rax
	.cfi_adjust_cfa_offset -8
.endm

FUNCTION hook_mcount
	COUNT	8(%rbp), 8(%rbp)
	mov	8(%rbp), %r11
	jmp	miss_keeping_registers
END hook_mcount

FUNCTION hook_fentry
	COUNT	16(%rsp), 16(%rsp)
	/* A nested function has pushed its static chain, and pops it next.  */
	mov	(%rsp), %r11
	cmpw	$0x5a41, (%r11)
	mov	8(%rsp), %r11
	cmove	16(%rsp), %r11
	jmp	miss_keeping_registers
END hook_fentry

FUNCTION hook_enter
	COUNT	%rsi, %esi
	mov	%rdi, %rdx
	mov	(%rsp), %rdi
	jmp	count_enter
END hook_enter

/* Call count_mcount for the caller in %r11, from a stack of any alignment.  */
FUNCTION miss_keeping_registers
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	and	$-16, %rsp
	.irp	register, rax, rcx, rdx, rsi, rdi, r8, r9, r10
	push	%\register
	.endr
	mov	8(%rbp), %rdi
	mov	%r11, %rsi
	call	count_mcount
	.irp	register, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop	%\register
	.endr
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
END miss_keeping_registers
