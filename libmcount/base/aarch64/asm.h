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

/* The linker keeps a mark only if every object file has it.  */
#if defined __ARM_FEATURE_BTI_DEFAULT || defined __ARM_FEATURE_PAC_DEFAULT
	.section .note.gnu.property, "a"
	.p2align 3
	.long	4, 16, 5	/* NT_GNU_PROPERTY_TYPE_0 */
	.asciz	"GNU"
	.long	0xc0000000, 4	/* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
	.set	features, 0
#ifdef __ARM_FEATURE_BTI_DEFAULT
	.set	features, features | 1
#endif
#ifdef __ARM_FEATURE_PAC_DEFAULT
	.set	features, features | 2
#endif
#ifdef __ARM_FEATURE_GCS_DEFAULT
	.set	features, features | 4
#endif
	.long	features, 0
#endif

	.section .note.GNU-stack, "", %progbits

#endif
