/* Counting calls.  Each thread has a cache of pointers to arcs in the profile.
   A hook, in assembly, looks in slot

     (CALLEE * ARC_HASH_FACTOR + CALLER) >> ARCH_CODE_SHIFT & arc_cache_mask

   and then in that slot's neighbour (its number ^ 1).  If the arc there is the
   call's, the hook adds 1 to it; otherwise it calls a function below.  An
   arc's addresses never change, so a signal handler may refill the slot at any
   moment.  Slot 0 stays empty: a mask of 0 turns recording off.  */

#ifndef LIBMCOUNT_COUNT_ARCS_H
#define LIBMCOUNT_COUNT_ARCS_H

#include "libmcount/count/stubs.h"

/* The mask starts small, so that the slots in use share few of the CPU's cache
   lines, and grows when a thread's arcs keep displacing each other.  */
#define FIRST_ARC_CACHE_SLOTS 2048
#define ARC_CACHE_SLOTS 131072

/* An arc in its neighbour's slot counts as a miss when these bits of its calls
   are 0, which moves a busy arc to the slot that is tried first.  */
#define ARC_PROMOTION_BITS 0xfff

#define ARC_HASH_FACTOR 0x9e5

/* Offsets in struct gmon_arc.  */
#define ARC_CALLEE 0
#define ARC_CALLER 8
#define ARC_CALLS 16

#ifndef __ASSEMBLER__

#include "gmon/format.h"

#include <stdbool.h>

/* An empty cache until the thread has one of its own.  */
extern __thread struct gmon_arc **arc_cache;
extern uint32_t arc_cache_mask;

/* How many slots a thread's cache must have room for.  */
uint32_t arc_cache_room (void);

/* Turn counting on or off in all threads.  */
void arcs_enable (bool on);

void hook_mcount (void);
void hook_fentry (void);
void hook_enter (void *function, void *call_site);

/* These may run in a signal handler and on a thread that is new to us.  They
   touch no vector register and leave errno alone.  */
void count_mcount (uintptr_t callee, uintptr_t caller);
void count_enter (uintptr_t callee, uintptr_t caller, uintptr_t function);
void count_libcall (const struct stub_slot *slot, uintptr_t caller);

#endif
#endif
