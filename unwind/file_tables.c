#include "unwind/file_tables.h"

#include "unwind/sections.h"

/* The indexes of both sections follow, and then copies of the sections, which
   stay sound when the file is overwritten.  */
struct block
{
  struct unwind_tables eh_frame;
  struct unwind_tables debug_frame;
  struct go_table go;
  struct unwind_index_entry entries[];
};

static struct eh_frame
section_of (struct cursor file, const char *name, uintptr_t bias)
{
  struct file_section section = file_section_named (file, name);
  size_t size = cursor_left (&section.bytes);
  bool is_debug = !(section.flags & SHF_ALLOC);
  return (struct eh_frame){ .bytes = section.bytes.at,
                            .size = size <= INT32_MAX ? size : 0,
                            .address = bias + section.address,
                            .address_size = sizeof bias,
                            .is_debug_frame = is_debug,
                            .bias = is_debug ? bias : 0 };
}

/* List up to ROOM of the FDEs of FRAMES in ENTRIES, and return how many there
   are.  Those of functions that the linker has dropped lie before START.  */
static size_t
list_fdes (const struct eh_frame *frames, uintptr_t start,
           struct unwind_index_entry *entries, size_t room)
{
  struct eh_fde fde;
  size_t count = 0;
  for (uint64_t offset = 0; eh_frame_next (frames, &offset, &fde);)
    if (fde.start - start <= INT32_MAX && fde.start != frames->bias
        && count++ < room)
      entries[count - 1]
          = (struct unwind_index_entry){ (int32_t)(fde.start - start),
                                         (int32_t)fde.offset };
  return count;
}

static void
sift_down (struct unwind_index_entry *heap, size_t count, size_t at)
{
  struct unwind_index_entry moved = heap[at];
  for (size_t child; (child = 2 * at + 1) < count; at = child)
    {
      child += child + 1 < count && heap[child + 1].start > heap[child].start;
      if (heap[child].start <= moved.start)
        break;
      heap[at] = heap[child];
    }
  heap[at] = moved;
}

static void
heap_sort (struct unwind_index_entry *entries, size_t count)
{
  for (size_t at = count / 2; at-- > 0;)
    sift_down (entries, count, at);
  while (count-- > 1)
    {
      struct unwind_index_entry last = entries[count];
      entries[count] = entries[0];
      entries[0] = last;
      sift_down (entries, count, 0);
    }
}

/* Index COUNT FDEs of FRAMES in ENTRIES, and keep the section in COPY.  */
static struct unwind_tables
index_frames (struct eh_frame frames, uintptr_t start,
              struct unwind_index_entry *entries, size_t count, uint8_t *copy)
{
  if (frames.size)
    frames.bytes = __builtin_memcpy (copy, frames.bytes, frames.size);
  list_fdes (&frames, start, entries, count);
  heap_sort (entries, count);
  return (struct unwind_tables){
    .header = start, .index = entries, .count = count, .frames = frames
  };
}

bool
unwind_tables_complete (struct unwind_tables *tables, const void *file,
                        size_t size, void *(*allocate) (size_t))
{
  struct cursor in = cursor_over (file, size);
  struct eh_frame eh = section_of (in, ".eh_frame", tables->bias);
  struct eh_frame debug = section_of (in, ".debug_frame", tables->bias);
  struct go_table go;
  bool is_go = go_table_open (&go, file, size);
  if (tables->count)
    eh.size = 0;
  /* Go's own describes neither roots nor switches of stacks.  */
  if (is_go)
    debug.size = 0;

  uintptr_t start = tables->code_start;
  size_t eh_count = list_fdes (&eh, start, NULL, 0);
  size_t count = eh_count + list_fdes (&debug, start, NULL, 0);
  struct block *block
      = count || is_go
            ? allocate (sizeof *block + count * sizeof *block->entries
                        + eh.size + debug.size)
            : NULL;
  if (!block)
    return false;
  uint8_t *copies = (uint8_t *)(block->entries + count);
  block->eh_frame = index_frames (eh, start, block->entries, eh_count, copies);
  block->debug_frame = index_frames (debug, start, block->entries + eh_count,
                                     count - eh_count, copies + eh.size);
  block->go = go;
  block->eh_frame.next = &block->debug_frame;
  block->eh_frame.go = is_go ? &block->go : NULL;
  /* Pairs with the acquire load in unwind_tables_next.  */
  __atomic_store_n (&tables->next, &block->eh_frame, __ATOMIC_RELEASE);
  return is_go;
}
