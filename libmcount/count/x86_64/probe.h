/* Assembler macros that probe the cache of libmcount/count/arcs.h.  */

#include "libmcount/count/arcs.h"

/* clang-format off */
#ifdef __ASSEMBLER__

/* Set %eax to the pair's slot number, and SCRATCH to the cache.  */
.macro HASH scratch, callee, caller32
	mov	arc_cache@gottpoff(%rip), \scratch
	imul	$ARC_HASH_FACTOR, \callee, %eax
	add	\caller32, %eax
	and	arc_cache_mask(%rip), %eax
	mov	%fs:(\scratch), \scratch
.endm

/* Count the call if the arc in slot %rax, or with NEIGHBOUR in the slot beside
   it, is the pair's; else go to MISS.  */
.macro PROBE scratch, callee, caller, miss, neighbour=0
.if \neighbour
	xor	$1, %eax
.endif
	mov	(\scratch,%rax,8), %rax
	test	%rax, %rax
	jz	\miss
	mov	\callee, \scratch
	cmp	\scratch, ARC_CALLEE(%rax)
	jne	\miss
	mov	\caller, \scratch
	cmp	\scratch, ARC_CALLER(%rax)
	jne	\miss
.if \neighbour
	testl	$ARC_PROMOTION_BITS, ARC_CALLS(%rax)
	jz	\miss
.endif
	incq	ARC_CALLS(%rax)
.endm

#endif
