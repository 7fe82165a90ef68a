/* libmcount/signals/entry.h for aarch64.  */

#include "libmcount/base/aarch64/asm.h"

#include <sys/syscall.h>

	.bss
	.p2align 3
	.globl	signal_dispatcher
	.hidden	signal_dispatcher
signal_dispatcher:
	.zero	8

FUNCTION arch_signal_entry
	/* The frame record, the departure, and the three arguments.  */
	mov	x3, sp
	stp	x29, x30, [sp, -80]!
	.cfi_def_cfa_offset 80
	.cfi_offset x29, -80
	.cfi_offset x30, -72
	mov	x29, sp
	stp	x0, x1, [sp, 48]
	str	x2, [sp, 64]
	add	x4, sp, 16
	adrp	x16, signal_dispatcher
	ldr	x16, [x16, :lo12:signal_dispatcher]
	blr	x16
	mov	w10, w0
	ldp	x9, x16, [sp, 16]
	ldp	x3, x4, [sp, 32]
	ldp	x0, x1, [sp, 48]
	ldr	x2, [sp, 64]
	ldp	x29, x30, [sp], 80
	.cfi_def_cfa_offset 0
	.cfi_restore x29
	.cfi_restore x30
	tbnz	w10, 0, 1f
	ret
	/* x29 points to a frame record inside the kernel's frame.  */
1:	add	x1, x1, x9
	add	x2, x2, x9
	add	x29, x29, x9
	add	sp, sp, x9
	br	x16
END arch_signal_entry

FUNCTION arch_jump_to_handler
	mov	x9, x0
	mov	x10, x1
	mov	x11, x2
	mov	x16, x3
	str	x4, [sp, -16]!
	.cfi_def_cfa_offset 16
	mov	x0, 2		/* SIG_SETMASK */
	mov	x1, sp
	mov	x2, 0
	mov	x3, 8
	mov	x8, SYS_rt_sigprocmask
	svc	0
	add	sp, sp, 16
	.cfi_def_cfa_offset 0
	mov	x0, x9
	mov	x1, x10
	mov	x2, x11
	br	x16
END arch_jump_to_handler
