# Assembly as people write it, for any CPU.
	.text
	.globl	no_size
	.type	no_size, %function
no_size:
	.fill	16

no_type:
	.fill	16

	.globl	unwound
unwound:
	.cfi_startproc
	.fill	8
label_in_unwound:
	.fill	8
	.cfi_endproc
	.fill	16

	.globl	sized
	.type	sized, %function
sized:
	.fill	8
label_in_sized:
	.fill	8
	.size	sized, . - sized
	.fill	16

	.section .note.GNU-stack, "", %progbits
