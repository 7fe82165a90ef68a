#include "libmcount/state/arc_cache.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"

/* The mask starts small, so that the slots in use share few of the CPU's cache
   lines, and grows when a thread's arcs keep displacing each other.  */
enum
{
  FIRST_SLOTS = 2048,
  THRIFTY_SLOTS = 8192, /* The most when address space is limited.  */
  MOST_SLOTS = 131072
};

static struct gmon_arc *empty_cache[MOST_SLOTS];
__thread struct gmon_arc **arc_cache = empty_cache;
uint32_t arc_cache_mask;

/* How many slots are in use, and how many each cache has.  The two change
   together, so that the first never passes the second.  */
static struct slots
{
  _Alignas(8) uint32_t used;
  uint32_t mapped;
} slots = { FIRST_SLOTS, MOST_SLOTS };

/* How many threads are in arc_cache_clear.  */
static int clearers;

static struct slots
current_slots (void)
{
  struct slots now;
  __atomic_load (&slots, &now, __ATOMIC_SEQ_CST);
  return now;
}

static bool
replace_slots (struct slots *old, struct slots new)
{
  return __atomic_compare_exchange (&slots, old, &new, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
}

static size_t
size_of (uint32_t count)
{
  return round_up (count * sizeof (struct gmon_arc *), startup.page_size);
}

size_t
arc_cache_size (void)
{
  return size_of (current_slots ().mapped);
}

void
arc_caches_enable (bool on)
{
  STORE (arc_cache_mask, on ? current_slots ().used - 1 : 0);
}

void
arc_caches_grow (uint32_t mask)
{
  struct slots old = current_slots ();
  if (old.used == mask + 1 && old.used < old.mapped
      && replace_slots (&old, (struct slots){ 2 * old.used, old.mapped }))
    __atomic_compare_exchange_n (&arc_cache_mask, &mask, 2 * mask + 1, false,
                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void
arc_caches_shrink (void)
{
  /* Only the threads that are listed by now surely have the larger size.  */
  struct thread *thread = all_threads ();
  struct slots old = current_slots (), new;
  do
    new = (struct slots){ old.used, greater (old.used, THRIFTY_SLOTS) };
  while (!replace_slots (&old, new));
  size_t kept = size_of (new.mapped), spare = size_of (old.mapped) - kept;
  if (spare && !__atomic_load_n (&clearers, __ATOMIC_SEQ_CST))
    for (; thread; thread = thread->next)
      SYSCALL (munmap, (char *)thread->arc_cache + kept, spare);
}

void
arc_cache_clear (const struct thread *thread)
{
  ATOMIC_ADD (clearers, 1);
  pages_clear (thread->arc_cache, arc_cache_size ());
  ATOMIC_ADD (clearers, -1);
}

void
arc_caches_clear (void)
{
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    arc_cache_clear (thread);
}
