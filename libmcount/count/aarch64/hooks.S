/* The hooks for aarch64; libmcount/count/arcs.h describes the cache that they probe.
   Compilers call theirs as they would any function.  */

#include "libmcount/base/aarch64/asm.h"
#include "libmcount/count/arcs.h"

/* Count the call if the arc in slot x11 of cache x9 is the pair's.  A signal
   handler may count the same arc between the load and the store; the exclusive
   store then fails.  It orders nothing and no other core wants the line.  */
.macro PROBE callee, caller, miss, neighbour=0
	ldr	x12, [x9, x11, lsl 3]
	cbz	x12, \miss
	ldp	x13, x14, [x12, ARC_CALLEE]
	cmp	x13, \callee
	ccmp	x14, \caller, 0, eq
	b.ne	\miss
	add	x12, x12, ARC_CALLS
9:	ldxr	x13, [x12]
.if \neighbour
	tst	x13, ARC_PROMOTION_BITS
	b.eq	\miss
.endif
	add	x13, x13, 1
	stxr	w14, x13, [x12]
	cbnz	w14, 9b
.endm

/* Run DONE if the call is in one of its two slots or recording is off.  */
.macro COUNT callee, caller, done:vararg
	mrs	x9, tpidr_el0
	adrp	x10, :gottprel:arc_cache
	ldr	x10, [x10, :gottprel_lo12:arc_cache]
	ldr	x9, [x9, x10]
	adrp	x10, arc_cache_mask
	ldr	w10, [x10, :lo12:arc_cache_mask]
	mov	x11, ARC_HASH_FACTOR
	madd	x11, \callee, x11, \caller
	and	x11, x10, x11, lsr 2	/* ARCH_CODE_SHIFT */
	PROBE	\callee, \caller, 1f
	\done
1:	cbz	w10, 2f
	eor	x11, x11, 1
	PROBE	\callee, \caller, 3f, neighbour=1
2:	\done
3:
.endm

/* Put the return address in x0, and CALLER, without its signature, in x1.  */
.macro TAKE_ADDRESSES caller:vararg
	mov	x0, x30
	.cfi_register x30, x0
	\caller
	hint	7	/* xpaclri */
	mov	x1, x30
	mov	x30, x0
	.cfi_restore x30
.endm

/* clang does not pass the caller in x0, as gcc does.  */
FUNCTION hook_mcount
	TAKE_ADDRESSES ldr x30, [x29, 8]
	COUNT	x0, x1, ret
	b	count_mcount
END hook_mcount

FUNCTION hook_enter
	mov	x2, x0
	TAKE_ADDRESSES mov x30, x1
	COUNT	x0, x1, ret
	b	count_enter
END hook_enter

/* Apply OPERATION, stp or ldp, to what count_libcall may change.  */
.macro VOLATILE operation
	\operation x0, x1, [sp, 0]
	\operation x2, x3, [sp, 16]
	\operation x4, x5, [sp, 32]
	\operation x6, x7, [sp, 48]
	\operation x8, x16, [sp, 64]
	\operation x18, x30, [sp, 80]
.endm

/* A stub has put its slot in x16.  As in a PLT, only x16, x17 and the flags
   may change.  */
FUNCTION hook_libcall
	stp	x9, x10, [sp, -64]!
	.cfi_adjust_cfa_offset 64
	stp	x11, x12, [sp, 16]
	stp	x13, x14, [sp, 32]
	ldr	x17, [x16, SLOT_FUNCTION]
	COUNT	x17, x30, b 4f
	str	x15, [sp, 48]
	sub	sp, sp, 96
	.cfi_adjust_cfa_offset 96
	VOLATILE stp
	.cfi_rel_offset x30, 88
	mov	x0, x16
	mov	x1, x30
	bl	count_libcall
	VOLATILE ldp
	.cfi_restore x30
	add	sp, sp, 96
	.cfi_adjust_cfa_offset -96
	ldr	x15, [sp, 48]
	b	4f
	/* The load has overtaken the caller's load from the GOT, which another
	   thread has just bound.  Pairs with the fence in stubs_resolve.  */
5:	dmb	ishld
4:	ldr	x17, [x16, SLOT_TARGET]
	cbz	x17, 5b
	ldp	x13, x14, [sp, 32]
	ldp	x11, x12, [sp, 16]
	ldp	x9, x10, [sp], 64
	.cfi_adjust_cfa_offset -64
	br	x17
END hook_libcall

FUNCTION hook_resolver
	mov	x2, x16
	b	stubs_resolve
END hook_resolver
