/* Where stubs and the kernel enter the patcher.  */

#include "libmcount/base/x86_64/asm.h"
#include "libmcount/patch/x86_64/hooks.h"

#include <sys/syscall.h>

#define RED_ZONE 128
#define CLONE_VM 0x100

/* Move the stack pointer past SKIP bytes that are in use, save what C may
   change but for %rcx, and align the stack.  CFA is the frame's address less
   the stack pointer.  */
.macro ENTER_C skip, cfa
	lea	-\skip(%rsp), %rsp
	.cfi_adjust_cfa_offset \skip
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	.irp	register, r11, rax, rdx, rsi, rdi, r8, r9, r10
	push	%\register
	.endr
	.if	\cfa == 0
	.cfi_rel_offset %rip, -8
	.endif
	and	$-16, %rsp
.endm

.macro LEAVE_C skip, cfa
	lea	-64(%rbp), %rsp
	.irp	register, r10, r9, r8, rdi, rsi, rdx, rax, r11
	pop	%\register
	.endr
	.if	\cfa == 0
	.cfi_register %rip, %r11
	.endif
	pop	%rbp
	.cfi_def_cfa %rsp, \cfa + \skip
	.cfi_restore %rbp
	lea	\skip(%rsp), %rsp
	.cfi_adjust_cfa_offset -\skip
.endm

#define SAVED_RAX -16(%rbp)

/* An entry stub has not found its arc.  %rcx is the function's return address.
   An unwinder is shown that one, past the stub and the two registers that it
   has pushed.  */
FUNCTION hook_entry
	.cfi_def_cfa_offset 32
	cmpl	$0, arc_cache_mask(%rip)
	je	1f
	mov	(%rsp), %rax
	ENTER_C	0, 32
	mov	%rax, %rdi
	mov	%rcx, %rsi
	call	count_entry
	LEAVE_C	0, 32
1:	ret
END hook_entry

/* The program is about to make a system call, which would change %rcx and
   %r11.  %r11 is the address of its instruction, and %rcx that of a copy which
   goes on to hook_cloned.  */
FUNCTION hook_system_call
	.cfi_def_cfa_offset 0
	.cfi_register %rip, %r11
	cmp	$SYS_clone, %eax
	je	3f
	.irp	number, SYS_fork, 435	/* clone3 */
	cmp	$\number, %eax
	je	2f
	.endr
	cmp	$SYS_rt_sigaction, %eax
	je	1f
	cmp	$SYS_arch_prctl, %eax
	je	1f
	jmp	*%r11
	/* A process with a stack of its own is left to the wrapper of clone,
	   since that stack may be too small to start a profile on.  */
3:	test	$CLONE_VM, %edi
	jnz	2f
	test	%rsi, %rsi
	jz	2f
	jmp	*%r11
2:	jmp	*%rcx
1:	add	$2, %r11
	ENTER_C	RED_ZONE, 0
	mov	%r10, %rcx
	mov	%eax, %r8d
	call	watched_call
	mov	%rax, SAVED_RAX
	LEAVE_C	RED_ZONE, 0
	jmp	*%r11
END hook_system_call

/* %r11 is where the parent and the child go on.  */
FUNCTION hook_cloned
	.cfi_def_cfa_offset 0
	.cfi_register %rip, %r11
	test	%rax, %rax
	jnz	1f
	ENTER_C	RED_ZONE, 0
	call	counters_adopt_task
	LEAVE_C	RED_ZONE, 0
1:	jmp	*%r11
END hook_cloned

FUNCTION handler_trampolines
	.set	number, 0
	.rept	MOST_HANDLERS
#ifdef __CET__
	.if	number
	endbr64
	.endif
#endif
	mov	wrapped_handlers + 8 * number(%rip), %r11
	jmp	deliver
	.balign	TRAMPOLINE_SIZE, 0xcc
	.set	number, number + 1
	.endr
END handler_trampolines

/* Run the handler at %r11.  Mostly that is a jump, which leaves no trace.  */
FUNCTION deliver
	/* The kernel puts the context right above the return address.  Whoever
	   else calls a handler may pass none.  */
	lea	8(%rsp), %rax
	cmp	%rax, %rdx
	jne	1f
	ENTER_C	0, 8
	mov	%rdx, %rdi
	call	needs_detour
	mov	%rax, SAVED_RAX
	LEAVE_C	0, 8
	test	%al, %al
	jnz	deliver_with_detour
1:	xor	%eax, %eax
	jmp	*%r11
END deliver

/* The frame holds a struct detour, %rdi, %rsi and the handler.  */
#define FRAME (DETOUR_ROOM + 24)
#define CONTEXT (FRAME + 8)

/* An operand of DW_OP_breg7: slot SLOT of the context's registers.  */
#define IN_CONTEXT(slot) \
	(CONTEXT + 40 + 8 * (slot)) & 0x7f | 0x80, (CONTEXT + 40 + 8 * (slot)) >> 7

/* This describes itself as the signal's frame, in the place of the code that
   it returns to, so that a backtrace has no frame more than it would have.  */
FUNCTION deliver_with_detour
	.cfi_signal_frame
	.cfi_remember_state
	sub	$FRAME, %rsp
	.cfi_escape 0x0f, 4, 0x77, IN_CONTEXT (15), 0x06
	.set	slot, 0
	.irp	column, 8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16
	.cfi_escape 0x10, \column, 3, 0x77, IN_CONTEXT (slot)
	.set	slot, slot + 1
	.endr
	mov	%rdi, DETOUR_ROOM(%rsp)
	mov	%rsi, DETOUR_ROOM + 8(%rsp)
	mov	%r11, DETOUR_ROOM + 16(%rsp)
	mov	%rsp, %rdi
	xchg	%rdx, %rsi
	call	detour_hide_from_handler
	mov	DETOUR_ROOM(%rsp), %rdi
	mov	DETOUR_ROOM + 8(%rsp), %rsi
	lea	CONTEXT(%rsp), %rdx
	xor	%eax, %eax
	call	*DETOUR_ROOM + 16(%rsp)
	mov	%rsp, %rdi
	lea	CONTEXT(%rsp), %rsi
	call	detour_restore
	add	$FRAME, %rsp
	.cfi_restore_state
	ret
END deliver_with_detour
