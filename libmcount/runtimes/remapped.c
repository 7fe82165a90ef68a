#include "libmcount/runtimes/remapped.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/objects/objects.h"
#include "libmcount/runtimes/mappings.h"
#include "libmcount/state/thread.h"

#define FIRST_PAUSE (50 * MILLISECOND)
#define LAST_PAUSE (5 * SECOND)

enum
{
  MAX_COPIES = 64,
  MAX_ORIGINALS = 256,
  COMPARED_SIZE = 16
};

static struct copies
{
  struct lock lock;
  int64_t next_search;
  int64_t pause;
  size_t count;
  struct copy
  {
    struct mapping mapping;
    uintptr_t shift; /* What leads to the original, or 0.  */
  } items[MAX_COPIES];
} copies;

/* The executable mappings that are in objects.  */
struct originals
{
  size_t count;
  struct original
  {
    uint64_t inode;
    uintptr_t base; /* Where the file's start would lie.  */
  } items[MAX_ORIGINALS];
};

static void
sort_mapping (void *context, const struct mapping *mapping)
{
  struct originals *originals = context;
  if (!mapping->is_code)
    return;
  if (!object_at (mapping->start + (mapping->end - mapping->start) / 2))
    {
      if (copies.count < MAX_COPIES)
        copies.items[copies.count++] = (struct copy){ *mapping, 0 };
    }
  else if (originals->count < MAX_ORIGINALS)
    originals->items[originals->count++]
        = (struct original){ mapping->inode,
                             mapping->start - mapping->offset };
}

static long
search_copies (void *unused)
{
  char buffer[8192];
  struct originals originals;
  (void)unused;
  originals.count = copies.count = 0;
  long error = visit_mappings ("/proc/thread-self/maps", buffer, sizeof buffer,
                               sort_mapping, &originals);
  for (struct copy *it = copies.items; it < copies.items + copies.count; it++)
    for (size_t i = 0; i < originals.count; i++)
      if (originals.items[i].inode == it->mapping.inode)
        it->shift = originals.items[i].base
                    - (it->mapping.start - it->mapping.offset);
  return error;
}

/* The copy may have given way to other code since the search.  */
static void
move_frame (struct stack_frame *frame, struct memory *code)
{
  uint8_t bytes[COMPARED_SIZE];
  for (struct copy *it = copies.items; it < copies.items + copies.count; it++)
    {
      uintptr_t original = frame->address + it->shift;
      if (it->shift && frame->address >= it->mapping.start
          && frame->address < it->mapping.end
          && memory_equals (
              code, original, bytes,
              memory_copy (code, frame->address, bytes, sizeof bytes))
          && (frame->object = object_at (original)))
        {
          frame->address = original;
          return;
        }
    }
}

void
move_remapped_frames (struct stack *stack, struct memory *code)
{
  struct stack_frame *frame = stack->frames, *end = frame + stack->depth;
  while (frame < end && frame->object)
    frame++;
  if (frame == end)
    return;
  lock_take (&copies.lock);
  int64_t now = clock_now (CLOCK_MONOTONIC);
  if (now >= copies.next_search)
    {
      copies.pause
          = lesser (greater (2 * copies.pause, FIRST_PAUSE), LAST_PAUSE);
      copies.next_search = now + copies.pause;
      with_own_descriptors (search_copies, NULL);
    }
  for (; frame < end; frame++)
    if (!frame->object)
      move_frame (frame, code);
  lock_release (&copies.lock);
}

void
remapped_forget_parent (void)
{
  if (copies.lock.state)
    copies = (struct copies){ 0 };
}
