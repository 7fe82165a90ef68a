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

/* The linker keeps a mark only if every object file has it.  */
#ifdef __CET__
	.section .note.gnu.property, "a"
	.p2align 3
	.long	4, 16, 5	/* NT_GNU_PROPERTY_TYPE_0 */
	.asciz	"GNU"
	.long	0xc0000002, 4	/* GNU_PROPERTY_X86_FEATURE_1_AND */
	.long	__CET__ & 3, 0
#endif

	.section .note.GNU-stack, "", @progbits

#endif
