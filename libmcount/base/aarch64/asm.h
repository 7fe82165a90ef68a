/* Assembler macros for aarch64.  */

/* clang-format off */
#ifdef __ASSEMBLER__

.macro FUNCTION name
	.text
	.p2align 6
	.globl \name
	.hidden \name
	.type \name, %function
\name:
	.cfi_startproc
	hint	34	/* bti c */
.endm

.macro END name
	.cfi_endproc
	.size \name, . - \name
.endm

	.section .note.GNU-stack, "", %progbits

#endif
