#include "libmcount/state/arc_cache.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"

/* The mask starts small, so that the slots in use share few of the CPU's cache
   lines, and grows when a thread's arcs keep displacing each other.  */
enum
{
  FIRST_SLOTS = 2048,
  MOST_SLOTS = 131072
};

static struct gmon_arc *empty_cache[MOST_SLOTS];
__thread struct gmon_arc **arc_cache = empty_cache;
uint32_t arc_cache_mask;
static uint32_t mask_when_on = FIRST_SLOTS - 1;

size_t
arc_cache_size (void)
{
  size_t slots = is_address_space_limited () ? 4 * FIRST_SLOTS : MOST_SLOTS;
  return round_up (slots * sizeof (struct gmon_arc *), startup.page_size);
}

void
arc_caches_enable (bool on)
{
  STORE (arc_cache_mask, on ? LOAD (mask_when_on) : 0);
}

void
arc_caches_grow (uint32_t mask)
{
  if (mask < arc_cache_size () / sizeof (struct gmon_arc *) - 1
      && __atomic_compare_exchange_n (&arc_cache_mask, &mask, 2 * mask + 1,
                                      false, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED))
    STORE (mask_when_on, 2 * mask + 1);
}

void
arc_caches_clear (void)
{
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    pages_clear (thread->arc_cache, arc_cache_size ());
}
