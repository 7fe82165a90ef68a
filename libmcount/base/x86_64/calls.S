/* libmcount/base/calls.h for x86-64.  */

#include "libmcount/base/x86_64/asm.h"

#include <sys/syscall.h>

FUNCTION arch_clone
	/* The kernel keeps %r9 and %rbx in the new thread.  */
	push	%rbx
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbx, 0
	mov	%rcx, %rbx
	mov	%r8, %r9
	mov	%rdx, %r10
	mov	$SYS_clone, %eax
	syscall
	test	%rax, %rax
	jz	1f
	pop	%rbx
	.cfi_adjust_cfa_offset -8
	.cfi_restore %rbx
	ret
1:	.cfi_undefined %rip
	mov	%r9, %rdi
	call	*%rbx
2:	xor	%edi, %edi
	mov	$SYS_exit, %eax
	syscall
	jmp	2b
END arch_clone

FUNCTION arch_call_on_stack
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	mov	%rdx, %rsp
	mov	%rdi, %rax
	mov	%rsi, %rdi
	call	*%rax
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
END arch_call_on_stack

/* DWARF register COLUMN is in slot SLOT of the ucontext's registers, which
   start 40 bytes above the stack pointer.  */
.macro SAVED column, slot
	.cfi_escape 0x10, \column, 3, 0x77, \
		(40 + 8 * \slot) & 0x7f | 0x80, (40 + 8 * \slot) >> 7
.endm

	.globl	arch_signal_return
	.hidden	arch_signal_return
	.type	arch_signal_return, @function
	.cfi_startproc simple
	.cfi_signal_frame
	/* The frame's address is the interrupted %rsp, in slot 15.  */
	.cfi_escape 0x0f, 4, 0x77, 0xa0, 0x01, 0x06
	SAVED 8, 0;  SAVED 9, 1;  SAVED 10, 2; SAVED 11, 3
	SAVED 12, 4; SAVED 13, 5; SAVED 14, 6; SAVED 15, 7
	SAVED 5, 8;  SAVED 4, 9;  SAVED 6, 10; SAVED 3, 11
	SAVED 1, 12; SAVED 0, 13; SAVED 2, 14; SAVED 7, 15
	SAVED 16, 16
	/* Unwinders look up the byte before a return address.  */
	nop
arch_signal_return:
	/* Unwinders that cannot find our tables know these very bytes.  */
	movq	$SYS_rt_sigreturn, %rax
	syscall
END arch_signal_return
