/* Assembler macros for x86-64.  */

/* clang-format off */
#ifdef __ASSEMBLER__

.macro FUNCTION name
	.text
	.p2align 6
	.globl \name
	.hidden \name
	.type \name, @function
\name:
	.cfi_startproc
#ifdef __CET__
	endbr64
#endif
.endm

.macro END name
	.cfi_endproc
	.size \name, . - \name
.endm

	.section .note.GNU-stack, "", @progbits

#endif
