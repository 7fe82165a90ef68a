/* Functions whose starts are hard to patch.  Each takes a number and returns
   one, which patch_entries_main.c prints.  */

.macro START name, aligned=1
	.if	\aligned
	.balign	16
	.endif
	.globl	\name
	.type	\name, @function
\name:
	.cfi_startproc
.endm

.macro END name
	.cfi_endproc
	.size	\name, . - \name
.endm

/* Code with no padding in it, which keeps all padding out of reach.  */
.macro WALL
	.cfi_startproc
	.fill	70, 2, 0xc089
	ret
	.cfi_endproc
.endm

	.text
START one_byte
	ret
END one_byte

START marked_for_ibt
	endbr64
	lea	3(%rdi), %eax
	ret
END marked_for_ibt

START reads_near_itself
	imul	$3, seven(%rip), %eax
	add	%edi, %eax
	ret
END reads_near_itself

START branches_at_once
	test	%edi, %edi
	jz	1f
	lea	(%rdi,%rdi,2), %edi
1:	lea	1(%rdi), %eax
	ret
END branches_at_once

START loops_to_start
1:	sub	$2, %edi
	jg	1b
	mov	%edi, %eax
	ret
END loops_to_start

START loops_to_start_from_afar
1:	sub	$2, %edi
	.fill	70, 2, 0xf889
	jg	1b
	ret
END loops_to_start_from_afar

START loops_into_start
	xor	%eax, %eax
1:	add	%edi, %eax
	dec	%edi
	jg	1b
	ret
END loops_into_start

START calls_at_once
	push	%rax
	.cfi_adjust_cfa_offset 8
	call	return_address
1:	lea	1b(%rip), %rcx
	sub	%rcx, %rax
	pop	%rcx
	.cfi_adjust_cfa_offset -8
	ret
END calls_at_once

START return_address
	mov	(%rsp), %rax
	ret
END return_address

START runs_on
	add	$100, %edi
END runs_on
START is_run_into, 0
	lea	1000(%rdi), %eax
	ret
END is_run_into

START jumps_far
	inc	%edi
	{disp32} jmp is_jumped_to
END jumps_far

START jumps_near
	add	$1000, %edi
	jmp	.Lnear
END jumps_near

START is_jumped_to
.Lnear:	imul	$1001, %edi, %eax
	ret
END is_jumped_to

START is_joined
	mov	%edi, %eax
.Ljoin:	add	$5, %eax
	ret
END is_joined

START joins
	lea	500(%rdi), %eax
	jmp	.Ljoin
END joins

START is_entered_by_table
	xor	%eax, %eax
.Lcase:	add	$9, %eax
	ret
END is_entered_by_table

START uses_table
	lea	table(%rip), %rcx
	mov	%edi, %eax
	and	$1, %edi
	movslq	(%rcx,%rdi,4), %rdx
	add	%rcx, %rdx
	jmp	*%rdx
.Lown_case:
	ret
END uses_table

/* It keeps data below the stack pointer while it is in its cold part.  */
START has_cold_part
.Lhot:	mov	%rdi, -8(%rsp)
	cmp	$3, %edi
	{disp32} jg has_cold_part.cold
.Lback:	mov	-8(%rsp), %rax
	ret
END has_cold_part

	.type	has_cold_part.cold, @function
has_cold_part.cold:
	.cfi_startproc
	incq	-8(%rsp)
	sub	$2, %edi
	test	$1, %dil
	{disp32} jz .Lhot
	jmp	.Lback
END has_cold_part.cold

START keeps_registers
	push	%rbx
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbx, 0
	lea	adds_registers(%rip), %rbx
	.set	number, 1
	.irp	register, eax, ecx, edx, esi, r8d, r9d, r10d, r11d
	mov	$number, %\register
	.set	number, number * 7
	.endr
	movq	%rdi, %xmm15
	call	adds_registers
	call	*%rbx
	movq	%xmm15, %rdi
	add	%edi, %eax
	pop	%rbx
	.cfi_adjust_cfa_offset -8
	.cfi_restore %rbx
	ret
END keeps_registers

START adds_registers
	.irp	register, ecx, edx, esi, edi, r8d, r9d, r10d, r11d
	add	%\register, %eax
	.endr
	ret
END adds_registers

START sets_carry
	cmp	$4, %edi
	call	reads_carry
	ret
END sets_carry

START reads_carry
	mov	$40, %eax
	adc	$0, %eax
	ret
END reads_carry

/* The bytes of a call, which must stay as they are.  */
START holds_data
	mov	1f + 1(%rip), %eax
	ret
1:	.byte	0xe8
	.long	one_byte - . - 4
	.byte	0x0f
END holds_data

	WALL
START loops_without_room, 0
	xor	%eax, %eax
1:	add	%edi, %eax
	dec	%edi
	jg	1b
	ret
END loops_without_room

START calls_without_room, 0
	push	%rax
	.cfi_adjust_cfa_offset 8
	call	return_address
1:	lea	1b(%rip), %rcx
	sub	%rcx, %rax
	pop	%rcx
	.cfi_adjust_cfa_offset -8
	ret
END calls_without_room

START has_no_room, 0
	mov	%edi, %eax
	ret
END has_no_room
	WALL

	.balign	16
	.globl	has_no_unwind_data
	.type	has_no_unwind_data, @function
has_no_unwind_data:
	call	is_called_from_nowhere
	ret
	.size	has_no_unwind_data, . - has_no_unwind_data

START is_called_from_nowhere
	lea	77(%rdi), %eax
	ret
END is_called_from_nowhere

	.section .rodata
	.balign	4
seven:	.long	7
table:	.long	.Lown_case - table, .Lcase - table
	.long	0

	.section .note.GNU-stack, "", @progbits
