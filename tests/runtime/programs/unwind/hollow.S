/* Assembly as numerical libraries have it: an FDE that describes nothing, a
   stack that is realigned, and the frame pointer used for data.  */

	.text
	.globl	scenario
	.type	scenario, %function
scenario:
	.cfi_startproc
#ifdef __x86_64__
	sub	$32, %rsp
	mov	%rbx, (%rsp)
	mov	%rbp, 8(%rsp)
	mov	%rsp, %rbx
	sub	$4096, %rsp
	and	$-1024, %rsp
	mov	$100, %ebp
1:	pxor	%xmm4, %xmm4
	movaps	%xmm4, (%rsp)
	dec	%ebp
	jg	1b
	mov	%rbx, %rsp
	mov	(%rsp), %rbx
	mov	8(%rsp), %rbp
	add	$32, %rsp
#else
	sub	sp, sp, #48
	stp	d8, d9, [sp]
	stp	x29, x30, [sp, #16]
	mov	x29, #100
1:	mov	x30, x29
	subs	x29, x29, #1
	b.gt	1b
	ldp	d8, d9, [sp]
	ldp	x29, x30, [sp, #16]
	add	sp, sp, #48
#endif
	ret
	.cfi_endproc
	.size	scenario, . - scenario
	.section .note.GNU-stack, "", %progbits
