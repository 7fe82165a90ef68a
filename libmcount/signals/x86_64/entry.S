/* libmcount/signals/entry.h for x86-64.  */

#include "libmcount/base/x86_64/asm.h"

#include <sys/syscall.h>

	.bss
	.p2align 3
	.globl	signal_dispatcher
	.hidden	signal_dispatcher
signal_dispatcher:
	.zero	8

FUNCTION arch_signal_entry
	/* The departure, and above it the three arguments.  */
	mov	%rsp, %rcx
	sub	$56, %rsp
	.cfi_adjust_cfa_offset 56
	mov	%rdi, 32(%rsp)
	mov	%rsi, 40(%rsp)
	mov	%rdx, 48(%rsp)
	mov	%rsp, %r8
	call	*signal_dispatcher(%rip)
	test	%al, %al
	jz	1f
	mov	0(%rsp), %rax
	mov	8(%rsp), %r9
	mov	16(%rsp), %rcx
	mov	24(%rsp), %r8
	mov	32(%rsp), %rdi
	mov	40(%rsp), %rsi
	mov	48(%rsp), %rdx
	add	%rax, %rsi
	add	%rax, %rdx
	lea	56(%rsp, %rax), %rsp
	.cfi_adjust_cfa_offset -56
	jmp	*%r9
	.cfi_adjust_cfa_offset 56
1:	add	$56, %rsp
	.cfi_adjust_cfa_offset -56
	ret
END arch_signal_entry

FUNCTION arch_jump_to_handler
	/* Signals leave the 128 bytes below the stack pointer alone.  */
	mov	%rdi, -8(%rsp)
	mov	%rsi, -16(%rsp)
	mov	%rdx, -24(%rsp)
	mov	%r8, -32(%rsp)
	mov	%rcx, %r9
	mov	$2, %edi	/* SIG_SETMASK */
	lea	-32(%rsp), %rsi
	xor	%edx, %edx
	mov	$8, %r10d
	mov	$SYS_rt_sigprocmask, %eax
	syscall
	mov	-8(%rsp), %rdi
	mov	-16(%rsp), %rsi
	mov	-24(%rsp), %rdx
	jmp	*%r9
END arch_jump_to_handler
