/* The memory that %gs points to, which each thread has for itself: the caches
   of its entry stubs, and the counters of all sites.  The counters' pages are
   a second mapping of records in the profile, or while recording is off,
   memory that nobody reads.  Once the kernel says that a thread is gone, the
   next new thread counts on in its memory.  */

#ifndef LIBMCOUNT_PATCH_X86_64_COUNTERS_H
#define LIBMCOUNT_PATCH_X86_64_COUNTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A stretch of counters and of cache slots, by number.  */
struct share
{
  uint32_t first_counter;
  uint32_t counters;
  uint32_t first_slot;
  uint32_t slots;
};

/* Give the only thread its memory.  Returns NULL, or why that cannot be.  */
const char *counters_start (void (*on_new_task) (void));

/* The rest may run in a signal handler.  */

/* Make room in all threads for SHARE's COUNTERS and SLOTS, and number them. */
bool counters_reserve (struct share *share);

/* Offsets from %gs.  */
uint32_t counter_offset (uint32_t number);
uint32_t slot_offset (uint32_t number);

/* The caller has just come out of clone or fork as the child, and still has
   its parent's %gs.  */
void counters_adopt_task (void);

/* Addresses may have come to mean other objects.  */
void counters_clear_caches (void);

/* The stubs no longer use %gs, which is left to the program.  */
void counters_give_up (const char *why);
bool counters_are_given_up (void);

/* store_add, for a record without which the counts would not be whole. Signals
   are blocked.  */
void *counters_add_record (size_t size);

/* These are as in patch.h.  */
void counters_fit_limit (uint64_t limit);
void counters_start_file (void);
bool counters_survive_fault (const void *address);

/* What hook_entry calls when an entry stub has not found its arc.  */
void count_entry (const uint8_t *back, uintptr_t caller);

#endif
