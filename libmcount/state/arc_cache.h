/* The memory of each thread's cache of arcs, and the mask that all of the
   caches share.  count/arcs.h says how they are used.  Everything here may
   run in a signal handler.  */

#ifndef LIBMCOUNT_STATE_ARC_CACHE_H
#define LIBMCOUNT_STATE_ARC_CACHE_H

#include "libmcount/state/thread.h"

#include <stddef.h>

/* The calling thread's cache; an empty one until it has its own.  */
extern __thread struct gmon_arc **arc_cache;

/* The number of slots in use less one, or 0 while recording is off.  */
extern uint32_t arc_cache_mask;

/* The bytes that each cache takes, in whole pages.  */
size_t arc_cache_size (void);

/* Turn counting on or off in all threads.  */
void arc_caches_enable (bool on);

/* Use twice as many slots, if there is room and the mask is still MASK.  */
void arc_caches_grow (uint32_t mask);

/* Give back the address space of the slots that are not in use, but for a few,
   and keep later caches as small.  */
void arc_caches_shrink (void);

void arc_cache_clear (const struct thread *thread);
void arc_caches_clear (void);

#endif
