#include "libmcount/patch/x86_64/patches.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/patch/x86_64/emit.h"
#include "libmcount/patch/x86_64/scan.h"

#include <sys/mman.h>

enum
{
  LOWEST_MAPPING = 1 << 20,
  SEARCH_STEP = 16 << 20
};

static struct patch *patches;
static struct lock lock; /* Keeps withdrawing apart from loading.  */

struct patch *
all_patches (void)
{
  return LOAD (patches);
}

bool
patch_is_current (const struct patch *patch)
{
  return LOAD (patch->is_counting)
         && LOAD (patch->object)->state != OBJECT_GONE;
}

void
patches_restore_code (uintptr_t address, uint8_t *bytes, size_t size)
{
  for (const struct patch *it = all_patches (); it; it = it->next)
    if (patch_is_current (it))
      restore_entries (&it->code, address, bytes, size);
}

/* Other threads may be running the stubs, so changed ones take their place in
   one step.  */
static void
withdraw (const struct code *code)
{
  size_t size = round_up (code->stubs_size, PAGE);
  uint8_t *copy = pages_map (size);
  if (!copy)
    return;
  memcpy (copy, code->stubs, size);
  emit_without_counting (code, copy);
  if (!SYSCALL (mprotect, copy, size, PROT_READ | PROT_EXEC))
    SYSCALL (mremap, copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
             code->stubs);
}

void
patches_withdraw (const char *why)
{
  if (counters_are_given_up ())
    return;
  signal_set mask = lock_begin (&lock);
  for (const struct patch *it = patches; it; it = it->next)
    if (it->is_counting)
      withdraw (&it->code);
  counters_give_up (why);
  lock_end (&lock, mask);
}

void
patches_forget_parent (void)
{
  lock = (struct lock){ 0 };
}

void
patch_publish (struct patch *patch)
{
  signal_set mask = lock_begin (&lock);
  STORE (patch->is_counting, true);
  if (counters_are_given_up ())
    withdraw (&patch->code);
  lock_end (&lock, mask);
}

void
patches_forget_unloaded (const struct object *object)
{
  signal_set mask = lock_begin (&lock);
  for (struct patch *it = patches; it; it = it->next)
    if (it->object == object || it->object->state == OBJECT_GONE)
      {
        if (EXCHANGE (it->is_counting, false))
          {
            pages_unmap (it->code.stubs, it->code.stubs_size);
            code_free (&it->code);
          }
        pages_unmap (EXCHANGE (it->watches, NULL), WATCH_PAGE);
      }
  lock_end (&lock, mask);
}

static bool
is_same_build (const struct object *one, const struct object *other)
{
  return one->facts.digest == other->facts.digest
         && !memcmp (one->facts.build_id, other->facts.build_id,
                     sizeof one->facts.build_id)
         && same_string (one->path, other->path);
}

struct patch *
patch_of (const struct object *object)
{
  struct patch *patch = patches;
  while (patch && patch->object != object)
    patch = patch->next;
  return patch;
}

struct patch *
patch_for (struct object *object)
{
  struct patch *patch = patch_of (object);
  for (struct patch *it = patches; it && !patch; it = it->next)
    if (it->object->state == OBJECT_GONE && is_same_build (it->object, object))
      patch = it;
  if (patch)
    STORE (patch->object, object);
  else if ((patch = keep_bytes (sizeof *patch)))
    {
      patch->object = object;
      patch->next = patches;
      STORE (patches, patch);
    }
  return patch;
}

struct span
{
  uintptr_t start;
  uintptr_t end;
};

static struct span
span_of (const struct mapped_elf *elf)
{
  struct span span = { INT64_MAX, 0 };
  for (size_t i = 0; i < elf->segment_count; i++)
    if (elf->segments[i].p_type == PT_LOAD)
      {
        uintptr_t start = elf->bias + elf->segments[i].p_vaddr;
        span.start = lesser (span.start, start & -PAGE);
        span.end = greater (span.end, start + elf->segments[i].p_memsz);
      }
  return span;
}

/* The kernel takes HINT if it is free, and otherwise chooses.  */
static long
map_near (struct span span, uintptr_t hint, size_t size)
{
  long start = SYSCALL (mmap, hint, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start < 0
      || greater (span.end, start + size) - lesser (span.start, start)
             < INT32_MAX)
    return start;
  SYSCALL (munmap, start, size);
  return 0;
}

/* Below the object is best.  An executable's heap grows from its end, so above
   it the farthest place is tried first.  */
uint8_t *
stubs_map (const struct mapped_elf *elf, size_t size)
{
  struct span span = span_of (elf);
  long start = 0;
  size = round_up (size, PAGE);
  for (int64_t at = (int64_t)(span.start - size);
       !start && at >= LOWEST_MAPPING && span.end - at < INT32_MAX;
       at -= SEARCH_STEP)
    start = map_near (span, at, size);
  for (int64_t at = (int64_t)((span.start + INT32_MAX - size) & -PAGE);
       !start && at > (int64_t)span.end; at -= SEARCH_STEP)
    start = map_near (span, at, size);
  if (start > 0)
    pages_populate ((void *)start, size);
  return start > 0 ? (uint8_t *)start : NULL;
}

void
stubs_seal (uint8_t *stubs, size_t size)
{
  SYSCALL (mprotect, stubs, size, PROT_READ | PROT_EXEC);
}

/* The code stays executable meanwhile.  A policy that would forbid making it
   so again thus refuses before anything is changed.  */
bool
unprotect_code (const struct mapped_elf *elf, bool writable)
{
  bool is_done = true;
  for (size_t i = 0; i < elf->segment_count; i++)
    {
      const ElfW (Phdr) *it = &elf->segments[i];
      uintptr_t start = elf->bias + it->p_vaddr;
      if (it->p_type == PT_LOAD && it->p_flags == (PF_R | PF_X))
        is_done
            &= !SYSCALL (mprotect, start & -PAGE, start % PAGE + it->p_memsz,
                         PROT_READ | PROT_EXEC | (writable ? PROT_WRITE : 0));
    }
  return is_done;
}

void
own_code (const struct mapped_elf *elf)
{
  for (size_t i = 0; i < elf->segment_count; i++)
    {
      const ElfW (Phdr) *it = &elf->segments[i];
      uintptr_t start = elf->bias + it->p_vaddr;
      /* Older linkers put the headers and constants in the same segment.  */
      if (it->p_type == PT_LOAD && it->p_flags == (PF_R | PF_X)
          && it->p_offset)
        pages_populate ((void *)start, it->p_memsz);
    }
}
