#include "gprof-multi/attach/space.h"

#include "libmcount/base/clock.h"

#include CPU_HEADER (gprof-multi/attach, system_call.h)

#include <stdlib.h>
#include <string.h>

enum
{
  /* Readers take no larger record.  */
  LARGEST_IMAGE = (16 << 20) - 4096,
  /* A server in a container may have hundreds of processes.  */
  ALL_IMAGES_OF_A_FILE = 64 << 20,
  BLOCKED_STACK_WINDOW = 4096
};

static void
add_member (struct space *space, struct load *load)
{
  if (map_intern (&space->member_of_load, (uintptr_t)load, 0,
                  space->members.count)
      < space->members.count)
    return;
  *VECTOR_ADD (&space->members) = (struct member){ .load = load };
  load->users++;
}

/* The index of the first region that ends after ADDRESS.  */
static size_t
region_after (const struct space *space, uintptr_t address)
{
  size_t low = 0, high = space->regions.count;
  while (low < high)
    if (space->regions.items[(low + high) / 2].end > address)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low;
}

static void
insert_region (struct space *space, size_t index, struct region region)
{
  *VECTOR_ADD (&space->regions) = region;
  struct region *at = &space->regions.items[index];
  memmove (at + 1, at, (space->regions.count - 1 - index) * sizeof *at);
  *at = region;
}

/* Make ADDRESS a boundary; return the index of the first region from there. */
static size_t
split_at (struct space *space, uintptr_t address)
{
  size_t index = region_after (space, address);
  if (index == space->regions.count
      || space->regions.items[index].start >= address)
    return index;
  struct region lower = space->regions.items[index];
  lower.end = space->regions.items[index].start = address;
  insert_region (space, index, lower);
  return index + 1;
}

void
space_map (struct space *space, const struct mapping *mapping,
           struct load *load)
{
  size_t first = split_at (space, mapping->start);
  size_t end = split_at (space, mapping->end);
  if (end > first)
    memmove (&space->regions.items[first], &space->regions.items[end],
             (space->regions.count - end) * sizeof (struct region));
  space->regions.count -= end - first;
  if (!load && !mapping->inode)
    insert_region (space, first,
                   (struct region){ mapping->start, mapping->end, NULL });
  if (!load)
    return;
  /* A loader may first map the whole object with the rights of its code.  */
  const struct gmon_object *facts = &load->binary->facts;
  struct region region
      = { greater (mapping->start, load->bias + facts->start),
          lesser (mapping->end, load->bias + facts->end), load };
  if (region.start < region.end)
    insert_region (space, first, region);
  add_member (space, load);
}

void
space_copy (struct space *child, const struct space *parent)
{
  for (size_t i = 0; i < parent->regions.count; i++)
    {
      *VECTOR_ADD (&child->regions) = parent->regions.items[i];
      if (parent->regions.items[i].load)
        add_member (child, parent->regions.items[i].load);
    }
  child->executable = parent->executable;
}

void
space_free (struct space *space)
{
  for (size_t i = 0; i < space->members.count; i++)
    space->members.items[i].load->users--;
  free (space->regions.items);
  free (space->members.items);
  map_free (&space->member_of_load);
}

void
space_record_objects (struct space *space, struct store *store)
{
  size_t first = space->members.count;
  while (first && !space->members.items[first - 1].ref)
    first--;
  for (size_t i = first; i < space->members.count; i++)
    {
      struct member *member = &space->members.items[i];
      const struct load *load = member->load;
      const char *path = load->binary->linked_path ?: load->binary->path;
      if (load == space->executable)
        binary_use (load->binary);
      struct gmon_object facts = load->binary->facts;
      facts.bias = load->bias;
      facts.start += load->bias;
      facts.end += load->bias;
      facts.flags |= load == space->executable ? GMON_OBJECT_EXECUTABLE : 0;
      member->ref = store_ref (store, store_put (store, GMON_OBJECT, &facts,
                                                 sizeof facts, path,
                                                 strlen (path) + 1));
      if (member->ref && load->binary->linked_path)
        store_label (store, GMON_LABEL_REAL_PATH, member->ref,
                     load->binary->path);
    }
}

/* A space as the unwinder sees it, through the thread TID.  */
struct view
{
  struct address_space base;
  struct view_memory
  {
    struct memory base;
    const struct space *space;
    int tid;
    uint8_t *window;
  } code, stack;
};

static struct code_range
range_at (const struct space *space, uintptr_t address)
{
  size_t index = region_after (space, address);
  if (index == space->regions.count
      || space->regions.items[index].start > address)
    return (struct code_range){ 0 };
  const struct region *region = &space->regions.items[index];
  return (struct code_range){ region->start, region->end, region->load };
}

static struct code_range
find (struct address_space *base, uintptr_t address)
{
  return range_at (((struct view *)base)->code.space, address);
}

static const struct unwind_tables *
hold (void *load)
{
  return load_tables (load);
}

static void
complete (void *load)
{
  load_complete_tables (load);
}

/* An object's code comes from its file, since the process may be gone.  */
static size_t
read_code (struct memory *base, uintptr_t address, void *to, size_t size)
{
  const struct view_memory *memory = (struct view_memory *)base;
  const struct load *load = range_at (memory->space, address).object;
  if (!load)
    return read_remote (memory->tid, address, to, size);
  struct cursor code
      = elf_loaded_at (load->binary->file, address - load->bias);
  size = lesser (size, cursor_left (&code));
  if (size)
    memcpy (to, code.at, size);
  return size;
}

static size_t
read_stack (struct memory *base, uintptr_t address, void *to, size_t size)
{
  const struct view_memory *memory = (struct view_memory *)base;
  *base = (struct memory){ address,
                           read_remote (memory->tid, address, memory->window,
                                        BLOCKED_STACK_WINDOW),
                           memory->window, read_stack };
  size = lesser (size, base->size);
  memcpy (to, memory->window, size);
  return size;
}

static void
open_view (struct view *view, const struct space *space, struct walker *walker,
           int tid)
{
  view->code = (struct view_memory){ { .read = read_code }, space, tid, NULL };
  view->stack = (struct view_memory){
    { .read = read_stack }, space, tid, walker->window
  };
  view->base = (struct address_space){ .stack = &view->stack.base,
                                       .code = &view->code.base,
                                       .find = find,
                                       .hold = hold,
                                       .complete = complete };
}

void
space_walk_sample (const struct space *space, struct walker *walker,
                   const struct perf_sample *sample)
{
  struct view view;
  uintptr_t sp = sample->registers[STACK_REGISTER];
  open_view (&view, space, walker, sample->tid);
  /* The stack has moved on since, so nothing but the copy may be used.  */
  view.stack.base
      = (struct memory){ sp, sample->stack_size, sample->stack, NULL };
  walk_interrupted (&walker->rules, &view.base, sample->registers,
                    &walker->stack);
  /* The kernel's copy ends at a page that the program has never touched.  Once
     that has been read, later copies get past it.  */
  if (walker->stack.end == GMON_WALK_BAD_READ && sample->stack_is_short)
    read_remote (sample->tid, sp + sample->stack_size, walker->window,
                 sizeof walker->window - sample->stack_size);
}

bool
sample_is_in_call (const struct space *space, const struct perf_sample *sample,
                   uint32_t *number)
{
  struct view_memory memory = { .space = space, .tid = sample->tid };
  uint8_t code[CODE_BEFORE_CALL];
  return read_code (&memory.base, sample->registers[PC_REGISTER] - sizeof code,
                    code, sizeof code)
             == sizeof code
         && arch_is_system_call (sample->registers, code + sizeof code,
                                 number);
}

void
space_walk_blocked (const struct space *space, struct walker *walker, int tid,
                    const struct blockage *blockage)
{
  struct view view;
  open_view (&view, space, walker, tid);
  walk_blocked (&walker->rules, &view.base, blockage->pc, blockage->sp,
                &walker->stack);
}

/* See that a report can name the functions of MEMBER.  */
static void
keep_file (struct member *member, struct store *store)
{
  struct binary *binary = member->load->binary;
  const struct elf_file *file = binary->file;
  member->is_kept = true;
  binary_use (binary);
  struct gmon_object *record
      = file_at (&store->file, (size_t)member->ref * GMON_UNIT);
  record->digest = binary->facts.digest;
  STORE (record->flags, record->flags | binary->facts.flags);
  if (!binary->is_out_of_reach || file->size > LARGEST_IMAGE
      || file->size > store_room (store) / 2
      || binary->bytes_embedded > ALL_IMAGES_OF_A_FILE)
    return;
  struct gmon_image image = { .object = member->ref, .size = file->size };
  store_put (store, GMON_IMAGE, &image, sizeof image, file->bytes, file->size);
  if (!(binary->facts.flags & GMON_OBJECT_VDSO))
    binary->bytes_embedded += file->size;
}

static void
record_function (struct member *member, struct writer *writer,
                 uintptr_t address)
{
  uintptr_t start, end;
  if (!member->is_kept)
    keep_file (member, writer->store);
  if (unwind_extent (load_tables (member->load), address, &start, &end))
    intern_extent (writer,
                   (struct gmon_extent){ start, end - start, member->ref });
}

/* The member for a frame's OBJECT, or NULL.  LAST is a likely answer.  */
static struct member *
member_for (struct space *space, const void *object, struct member *last)
{
  if (last && last->load == object)
    return last;
  uint32_t index = map_find (&space->member_of_load, (uintptr_t)object, 0);
  return index == NO_INDEX ? NULL : &space->members.items[index];
}

struct place
space_record_stack (struct space *space, struct writer *writer,
                    const struct stack *stack, gmon_ref generated)
{
  gmon_ref caller = 0;
  struct member *member = NULL;
  for (size_t level = 0; level < stack->depth; level++)
    {
      const struct stack_frame *frame
          = &stack->frames[stack->depth - 1 - level];
      /* A run of nameless frames says no more than one.  */
      if (!frame->object && level && !frame[1].object)
        continue;
      member = member_for (space, frame->object, member);
      gmon_ref object = member ? member->ref : frame->object ? generated : 0;
      struct gmon_frame model
          = { object ? frame->address : GMON_AT_UNKNOWN, caller, object };
      bool is_new;
      caller = intern_frame (writer, level, model, &is_new);
      if (!caller)
        break;
      if (is_new && object && member)
        record_function (member, writer, frame->address);
    }
  return (struct place){ caller, stack->end };
}
