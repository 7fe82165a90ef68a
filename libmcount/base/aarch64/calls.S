/* libmcount/base/calls.h for aarch64.  */

#include "libmcount/base/aarch64/asm.h"

#include <sys/syscall.h>

FUNCTION arch_clone
	mov	x9, x3
	mov	x10, x4
	mov	x4, x2
	mov	x8, SYS_clone
	svc	0
	cbz	x0, 1f
	ret
1:	.cfi_undefined x30
	mov	x0, x10
	blr	x9
2:	mov	x0, 0
	mov	x8, SYS_exit
	svc	0
	b	2b
END arch_clone

FUNCTION arch_call_on_stack
	stp	x29, x30, [sp, -16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	mov	x29, sp
	.cfi_def_cfa_register x29
	mov	sp, x2
	mov	x2, x0
	mov	x0, x1
	blr	x2
	mov	sp, x29
	ldp	x29, x30, [sp], 16
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
	ret
END arch_call_on_stack
