/* With LIBRARY defined, a function that looks at the registers that no C
   argument is in; otherwise, a main that sets them, calls it three times and
   fails if any has changed on the way.  */

	.text
#if defined LIBRARY
	.globl	check_registers, own_convention
	.type	check_registers, %function
	.type	own_convention, %function
#else
	.globl	main
	.type	main, %function
#endif

#if defined __x86_64__ && defined LIBRARY
check_registers:
	add	%r10, %rax
	ret
	.size	check_registers, . - check_registers
own_convention:
	ret
	.size	own_convention, . - own_convention
#elif defined __x86_64__
main:
	push	%rbx
	push	%rbp		/* The stack is now misaligned.  */
	xor	%ebp, %ebp
	mov	$3, %ebx
1:	mov	$1, %eax
	mov	$2, %r10d
	call	check_registers@PLT
	sub	$3, %rax
	or	%eax, %ebp
	dec	%ebx
	jnz	1b
	call	own_convention@PLT
	xor	%eax, %eax
	test	%ebp, %ebp
	setnz	%al
	pop	%rbp
	pop	%rbx
	ret
	.size	main, . - main
#elif defined LIBRARY
check_registers:
	.irp	number, 8, 9, 10, 11, 12, 13, 14, 15, 18
	sub	x\number, x\number, \number
	orr	x0, x0, x\number
	.endr
	ret
	.size	check_registers, . - check_registers
	.variant_pcs own_convention
own_convention:
	ret
	.size	own_convention, . - own_convention
#else
main:
	stp	x19, x30, [sp, -16]!
	mov	x0, 0
	mov	x19, 3
1:	.irp	number, 8, 9, 10, 11, 12, 13, 14, 15, 18
	mov	x\number, \number
	.endr
	bl	check_registers
	subs	x19, x19, 1
	b.ne	1b
	bl	own_convention
	cmp	x0, 0
	cset	w0, ne
	ldp	x19, x30, [sp], 16
	ret
	.size	main, . - main
#endif

	.section .note.GNU-stack, "", %progbits
