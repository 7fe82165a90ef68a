/* Counting calls.  Each thread has a cache of pointers to arcs in the profile.
   A hook, in assembly, looks in slot

     (CALLEE * ARC_HASH_FACTOR + CALLER) >> ARCH_CODE_SHIFT & arc_cache_mask

   and then in that slot's neighbour (its number ^ 1).  If the arc there is the
   call's, the hook adds 1 to it; otherwise it calls a function below.  An
   arc's addresses never change, so a signal handler may refill the slot at any
   moment.  Slot 0 stays empty: a mask of 0 turns recording off.  */

#ifndef LIBMCOUNT_COUNT_ARCS_H
#define LIBMCOUNT_COUNT_ARCS_H

#include "libmcount/count/stub_slot.h"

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

struct thread;

/* FIND_THREAD gives the calling thread, which it sets up if it is new.  */
void arcs_init (struct thread *(*find_thread) (void));

void hook_mcount (void);
void hook_fentry (void);
void hook_enter (void *function, void *call_site);

/* These may run in a signal handler and on a thread that is new to us.  They
   touch no vector register and leave errno alone.  */
void count_mcount (uintptr_t callee, uintptr_t caller);
void count_enter (uintptr_t callee, uintptr_t caller, uintptr_t function);
void count_libcall (const struct stub_slot *slot, uintptr_t caller);

/* The same for a patched function, in a writer that only the calling thread
   uses.  Returns the arc, or NULL if the call is lost.  */
struct writer;
struct gmon_arc *count_patched (struct writer *writer, uintptr_t callee,
                                uintptr_t caller);

#endif
#endif
