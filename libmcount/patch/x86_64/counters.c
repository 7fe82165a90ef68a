#include "libmcount/patch/x86_64/counters.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/count/arcs.h"
#include "libmcount/patch/x86_64/emit.h"
#include "libmcount/state/process.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/writer.h"

#include <asm/prctl.h>
#include <sys/mman.h>

enum
{
  RECENT_BITS = 12,
  /* A thread's address space for counters, and an eighth of that for slots. */
  ROOM = 128 << 20,
  LIMITED_ROOM = 8 << 20,
  /* Under a limit that is set later, a thread keeps this part of it for the
     slots of further objects, and as much for their counters.  */
  SPARE_SHARE = 1024,
  /* Readers take no record above twice this.  */
  LARGEST_CHUNK = 8 << 20,
  MOST_CHUNKS = 64,
  /* How many threads are asked after before a new one gets new memory.  */
  SUSPECTS = 32
};

/* The start of a thread's memory.  */
struct area
{
  struct area *self;
  uintptr_t no_caller; /* What an empty slot leads to; see emit.c.  */
  struct area *next;
  long tid;
  /* The counters grow by chunks, each of which is a record.  */
  unsigned chunk_count;
  struct chunk
  {
    uint32_t end; /* In bytes, from the first counter.  */
    char *in_file;
  } chunks[MOST_CHUNKS];
  struct writer writer;
  /* The rest is cleared together.  RECENT serves arcs that share a slot.  */
  _Alignas(PAGE) struct gmon_arc *recent[1 << RECENT_BITS];
  uintptr_t slots[];
};

_Static_assert(offsetof (struct area, no_caller)
                   == offsetof (struct gmon_arc, caller),
               "an empty slot matches no caller");

static struct lock lock;
static struct area *areas;
static struct area *next_suspect;
static void (*check_fork) (void);
static size_t room;
/* How much of the slots' and of the counters' part of ROOM is still ours.  */
static size_t head_room;
static size_t counters_room;
static long own_pid;
static uint32_t counter_count;
static uint32_t slot_count;
static size_t counters_size; /* What every area has mapped.  */
static bool is_counting;     /* The counters' pages are those of the file.  */
static const char *why_given_up;

static struct area *
own_area (void)
{
  struct area *area;
  __asm__ volatile("mov %%gs:0, %0" : "=r"(area));
  return area;
}

uint32_t
counter_offset (uint32_t number)
{
  return room / 8 + number * sizeof (uint64_t);
}

uint32_t
slot_offset (uint32_t number)
{
  return offsetof (struct area, slots) + number * sizeof (uintptr_t);
}

static char *
counters_of (struct area *area)
{
  return (char *)area + counter_offset (0);
}

static size_t
head_size (size_t slots)
{
  return round_up (offsetof (struct area, slots)
                       + (slots + (1 << CACHE_WINDOW_BITS))
                             * sizeof (uintptr_t),
                   PAGE);
}

static void
clear_caches (struct area *area)
{
  pages_clear (area->recent,
               head_size (slot_count) - offsetof (struct area, recent));
}

/* Some calls have gone uncounted, so none of the counts may be shown.  */
static void
cut_counts (const char *why)
{
  if (process_record->flags & GMON_PROCESS_COUNTS_CUT)
    return;
  ATOMIC_OR (process_record->flags, GMON_PROCESS_COUNTS_CUT);
  NOTE ("GMON_COUNT: calls are not counted: ", why);
}

void *
counters_add_record (size_t size)
{
  /* Asking for too much would end the profile's growth.  */
  void *record = size < store_room (&own_store) / 2
                     ? store_add (&own_store, size)
                     : NULL;
  if (!record)
    cut_counts ("the profile has no room for the counters (GMON_MAX_SIZE)");
  return record;
}

/* A record for the counters from START up to END bytes; NULL if there is no
   room.  */
static char *
add_record (size_t start, size_t end)
{
  struct gmon_counters *record
      = counters_add_record (sizeof *record + PAGE + end - start);
  if (!record)
    return NULL;
  char *counters = (char *)round_up ((uintptr_t)(record + 1), PAGE);
  record->padding = counters - (char *)(record + 1);
  record->first = start / sizeof (uint64_t);
  record->count = (end - start) / sizeof (uint64_t);
  store_publish (&own_store, &record->record, GMON_COUNTERS);
  return counters;
}

/* Other threads may be counting there; the kernel changes a mapping whole.  */
static bool
map_chunk (struct area *area, struct chunk *chunk)
{
  size_t start = chunk == area->chunks ? 0 : chunk[-1].end;
  size_t size = chunk->end - start;
  char *place = counters_of (area) + start;
  if (is_counting && !chunk->in_file)
    chunk->in_file = add_record (start, chunk->end);
  if (is_counting && chunk->in_file)
    {
      /* With an old size of 0, this maps the same pages once more.  */
      if (SYSCALL (mremap, chunk->in_file, 0, size,
                   MREMAP_MAYMOVE | MREMAP_FIXED, place)
          == (long)place)
        return true;
      cut_counts ("the profile's pages cannot be mapped a second time");
    }
  return pages_replace (place, size);
}

/* Bring AREA up to the sizes that all areas have.  */
static bool
open_area (struct area *area)
{
  if (SYSCALL (mprotect, area, head_size (slot_count), PROT_READ | PROT_WRITE))
    return false;
  struct chunk *chunk = area->chunks + area->chunk_count;
  for (size_t end = area->chunk_count ? chunk[-1].end : 0; end < counters_size;
       chunk++, area->chunk_count++)
    {
      end = lesser (counters_size, end + LARGEST_CHUNK);
      *chunk = (struct chunk){ end, NULL };
      if (!map_chunk (area, chunk))
        return false;
    }
  return true;
}

/* Unmap AREA but for the first HEAD bytes of its slots' part and the first
   COUNTERS of the rest.  The program may own what lies between the two.  */
static void
trim_area (struct area *area, size_t head, size_t counters)
{
  if (counters < counters_room)
    SYSCALL (munmap, counters_of (area) + counters, counters_room - counters);
  if (head < head_room)
    SYSCALL (munmap, (char *)area + head, head_room - head);
}

/* What is not in use is inaccessible, so that it counts against no limit but
   that of the address space, and mlockall passes it by.  */
static struct area *
new_area (void)
{
  long result = SYSCALL (
      mmap, 0, counter_offset (0) + counters_room, PROT_NONE,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (result < 0)
    return NULL;
  struct area *area = (struct area *)result;
  if (head_room < counter_offset (0))
    SYSCALL (munmap, result + head_room, counter_offset (0) - head_room);
  if (!open_area (area))
    {
      trim_area (area, 0, 0);
      return NULL;
    }
  area->self = area;
  area->no_caller = UINTPTR_MAX;
  area->writer.store = &own_store;
  area->next = areas;
  STORE (areas, area);
  return area;
}

static void
follow_recording (void)
{
  signal_set mask = lock_begin (&lock);
  if (is_counting != is_recording () && !why_given_up)
    {
      is_counting = !is_counting;
      for (struct area *area = areas; area; area = area->next)
        {
          for (unsigned i = 0; i < area->chunk_count; i++)
            map_chunk (area, &area->chunks[i]);
          clear_caches (area);
        }
    }
  lock_end (&lock, mask);
}

static bool
take_area (struct area *area, long tid)
{
  if (!area)
    return false;
  area->tid = tid;
  return !SYSCALL (arch_prctl, ARCH_SET_GS, area);
}

const char *
counters_start (void (*on_new_task) (void))
{
  uintptr_t base = 0;
  SYSCALL (arch_prctl, ARCH_GET_GS, &base);
  if (base)
    return "the register %gs is in use";
  check_fork = on_new_task;
  recording_follower = follow_recording;
  room = is_address_space_limited () ? LIMITED_ROOM : ROOM;
  head_room = counter_offset (0);
  counters_room = room - head_room;
  own_pid = process_id ();
  return take_area (new_area (), thread_id ())
             ? NULL
             : "the system refused memory or the register %gs";
}

static bool
grow (size_t counters, size_t slots)
{
  size_t size = counters * sizeof (uint64_t);
  if (size > counters_room || head_size (slots) > head_room)
    return false;
  /* Growing by a quarter keeps the chunks few.  */
  if (size > counters_size)
    counters_size = lesser (
        round_up (greater (size, counters_size / 4 * 5), PAGE), counters_room);
  counter_count = counters;
  slot_count = slots;
  for (struct area *area = areas; area; area = area->next)
    if (!open_area (area))
      return false;
  return true;
}

bool
counters_reserve (struct share *share)
{
  signal_set mask = lock_begin (&lock);
  share->first_counter = counter_count;
  share->first_slot = slot_count;
  bool has_room = grow ((size_t)counter_count + share->counters,
                        (size_t)slot_count + share->slots);
  lock_end (&lock, mask);
  return has_room;
}

void
counters_fit_limit (uint64_t limit)
{
  size_t spare = round_up (limit / SPARE_SHARE, PAGE);
  signal_set mask = lock_begin (&lock);
  size_t head = lesser (head_size (slot_count) + spare, head_room);
  size_t counters = lesser (counters_size + spare, counters_room);
  for (struct area *area = areas; area; area = area->next)
    trim_area (area, head, counters);
  head_room = head;
  counters_room = counters;
  lock_end (&lock, mask);
}

static struct area *
find_unused (long tid)
{
  const struct area *first = NULL;
  for (int i = 0; i < SUSPECTS; i++)
    {
      struct area *area = next_suspect ? next_suspect : areas;
      if (area == first)
        break;
      first = first ? first : area;
      next_suspect = area->next;
      if (area->tid == tid
          || SYSCALL (tgkill, own_pid, area->tid, 0) == -ESRCH)
        return area;
    }
  return NULL;
}

void
counters_adopt_task (void)
{
  check_fork ();
  long tid = thread_id ();
  /* A child that shares the memory but is no thread is taken to be of vfork's
     kind, whose parent waits.  */
  if (LOAD (why_given_up) || process_id () != own_pid)
    return;
  signal_set mask = lock_begin (&lock);
  if (own_area ()->tid != tid)
    {
      struct area *area = find_unused (tid);
      if (!take_area (area ? area : new_area (), tid))
        cut_counts ("the system refused a thread its counters");
    }
  lock_end (&lock, mask);
}

void
counters_clear_caches (void)
{
  signal_set mask = lock_begin (&lock);
  for (struct area *area = areas; area; area = area->next)
    clear_caches (area);
  lock_end (&lock, mask);
}

void
counters_give_up (const char *why)
{
  signal_set mask = lock_begin (&lock);
  STORE (why_given_up, why);
  cut_counts (why);
  SYSCALL (arch_prctl, ARCH_SET_GS, 0);
  lock_end (&lock, mask);
}

bool
counters_are_given_up (void)
{
  return LOAD (why_given_up);
}

void
counters_start_file (void)
{
  struct area *own = why_given_up ? NULL : own_area ();
  lock = (struct lock){ 0 };
  own_pid = process_id ();
  is_counting = false;
  for (struct area *area = areas, *next; area; area = next)
    {
      next = area->next;
      if (area != own)
        trim_area (area, 0, 0);
    }
  areas = next_suspect = own;
  if (!own)
    {
      cut_counts (why_given_up);
      return;
    }
  own->next = NULL;
  own->tid = thread_id ();
  own->chunk_count = 0;
  writer_start (&own->writer, &own_store);
  clear_caches (own);
  open_area (own);
}

/* This may interrupt the holder of the lock.  */
bool
counters_survive_fault (const void *address)
{
  for (struct area *area = LOAD (areas); area; area = area->next)
    if ((uintptr_t)address - (uintptr_t)counters_of (area) < counters_size)
      return pages_replace (counters_of (area), counters_size);
  return false;
}

void
count_entry (const uint8_t *back, uintptr_t caller)
{
  struct area *area = own_area ();
  uintptr_t callee = entry_function (back);
  uint32_t hash = (callee * ARC_HASH_FACTOR + caller) * CACHE_HASH_FACTOR;
  struct gmon_arc **recent = &area->recent[hash >> (32 - RECENT_BITS)];
  uintptr_t *slot = (uintptr_t *)((char *)area + entry_slot (back, caller));
  struct gmon_arc *arc = LOAD (*recent);
  if (arc && arc->callee == callee && arc->caller == caller)
    __asm__ volatile("incq %0" : "+m"(arc->calls));
  else if (!(arc = count_patched (&area->writer, callee, caller)))
    return;
  STORE (*recent, arc);
  STORE (*slot, (uintptr_t)arc - (uintptr_t)area);
  /* Another thread may have stopped the recording and cleared the cache.  */
  if (!is_recording ())
    STORE (*slot, 0);
}
