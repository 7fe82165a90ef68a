#include "libmcount/objects/unwinder.h"

#include "gmon/digest.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/objects/objects.h"
#include "libmcount/state/thread.h"
#include "unwind/file_tables.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum
{
  /* How much more of its own stack a thread may come to trust in one walk.  */
  MAX_PAGES_LEARNT = 64
};

void (*after_walk) (struct stack *, struct own_memory *);
void (*restore_code) (uintptr_t, uint8_t *, size_t);

static struct code_range
find (struct address_space *space, uintptr_t address)
{
  struct object *object = object_at (address);
  (void)space;
  return object ? (struct code_range){ object->start, object->end, object }
                : (struct code_range){ 0 };
}

static const struct unwind_tables *
hold (void *object)
{
  return object_pin (object) ? &((struct object *)object)->tables : NULL;
}

static void
release (void *object)
{
  object_unpin (object);
}

/* Whether SIZE bytes of FILE, from the start of SEGMENT, are those in
   memory.  */
static bool
is_loaded (const struct object *object, struct cursor file,
           const ElfW (Phdr) * segment, size_t size)
{
  struct own_memory own = own_memory (NULL);
  uintptr_t address = object->facts.bias + segment->p_vaddr;
  cursor_bytes (&file, segment->p_offset);
  for (const uint8_t *byte; size--; address++)
    if (!(byte = cursor_bytes (&file, 1))
        || !memory_equals (&own.memory, address, byte, 1))
      return false;
  return true;
}

/* Whether FILE is still the one that OBJECT was loaded from.  Without a digest
   its headers tell, and its notes, which have the build ID.  */
static bool
is_same_file (const struct object *object, struct cursor file)
{
  if (object->facts.flags & GMON_OBJECT_DIGEST)
    return gmon_digest (0, file.at, cursor_left (&file))
           == object->facts.digest;
  const ElfW (Ehdr) *header = (const void *)file.at;
  struct cursor in = file;
  bool has_compared = false;
  if (cursor_left (&file) < sizeof *header)
    return false;
  cursor_bytes (&in, header->e_phoff);
  const ElfW (Phdr) *segment
      = (const void *)cursor_bytes (&in, header->e_phnum * sizeof *segment);
  for (unsigned left = header->e_phnum; segment && left--; segment++)
    {
      size_t size = segment->p_type == PT_NOTE ? segment->p_filesz : 0;
      if (segment->p_type == PT_LOAD && !segment->p_offset)
        size = in.at - file.at;
      if (!is_loaded (object, file, segment, size))
        return false;
      has_compared |= size > 0;
    }
  return has_compared;
}

static long
read_tables (void *pointer)
{
  struct object *object = pointer;
  long fd = SYSCALL (openat, AT_FDCWD, object->path,
                     O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return fd;
  long size = SYSCALL (lseek, fd, 0, SEEK_END);
  long file = SYSCALL (mmap, 0, size, PROT_READ, MAP_PRIVATE, fd, 0);
  SYSCALL (close, fd);
  if (file < 0)
    return file;
  if (!is_same_file (object, cursor_over ((const void *)file, size))
      || !unwind_tables_complete (&object->tables, (const void *)file, size,
                                  pages_map))
    SYSCALL (munmap, file, size);
  return 0;
}

/* Two threads may both do this, which only wastes some pages.  */
void
read_file_tables (struct object *object)
{
  static const struct unwind_tables none;
  const struct unwind_tables *unread = NULL;
  if (unwind_tables_next (&object->tables))
    return;
  if (!object->is_runtime && !(object->facts.flags & GMON_OBJECT_VDSO))
    with_own_descriptors (read_tables, object);
  __atomic_compare_exchange_n (&object->tables.next, &unread, &none, false,
                               __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

static void
complete (void *object)
{
  read_file_tables (object);
}

static unsigned
vector_size (void)
{
  long size
      = (int)VECTOR_SIZE_REGISTER < 64 ? SYSCALL (prctl, PR_SVE_GET_VL) : 0;
  return size > 0 ? size & PR_SVE_VL_LEN_MASK : 0;
}

/* The program's code as it was loaded.  */
struct own_code
{
  struct memory restored;
  struct own_memory present;
};

static size_t
read_restored (struct memory *memory, uintptr_t address, void *to, size_t size)
{
  struct own_code *code = (struct own_code *)memory;
  size = memory_copy (&code->present.memory, address, to, size);
  restore_code (address, to, size);
  return size;
}

/* CODE is set up here, with WINDOW as for own_memory.  */
static struct address_space
own_space (struct memory *stack, struct own_code *code, uint8_t *window)
{
  *code = (struct own_code){ { .read = read_restored }, own_memory (window) };
  return (struct address_space){
    stack,      restore_code ? &code->restored : &code->present.memory,
    find,       hold,
    release,    complete,
    vector_size
  };
}

void
unwinder_set_stack (struct unwinder *unwinder, uintptr_t top)
{
  unwinder->top = top;
  unwinder->known_low = 0;
  unwinder->known_high = 0;
}

/* A walk has gone from LOW to HIGH on one stack.  If that is the thread's own,
   it stays mapped for as long as the thread lives, so later walks need not
   probe it.  Any other may be freed.  */
static void
learn_stack (struct unwinder *unwinder, uintptr_t low, uintptr_t high)
{
  uintptr_t top = unwinder->top;
  if (low > top || (high < top && top - high > PROBE_SIZE))
    return;
  if (!unwinder->known_high)
    {
      uintptr_t last = high - 1;
      unwinder->known_high = last - last % PROBE_SIZE + PROBE_SIZE;
      unwinder->known_low = unwinder->known_high;
    }
  for (unsigned count = 0;
       count < MAX_PAGES_LEARNT && unwinder->known_low > low
       && is_readable (unwinder->known_low - PROBE_SIZE);
       count++)
    unwinder->known_low -= PROBE_SIZE;
}

/* Let STACK read the known part of the thread's stack above SP unchecked.
   Below SP, the program may have placed a guard page since.  */
static void
trust_stack (const struct unwinder *unwinder, uintptr_t sp,
             struct memory *stack)
{
  if (sp < unwinder->known_low || sp >= unwinder->known_high)
    return;
  stack->start = sp - sp % PROBE_SIZE;
  stack->size = unwinder->known_high - stack->start;
  stack->bytes = (const uint8_t *)stack->start;
}

void
unwind_context (struct unwinder *unwinder, const ucontext_t *context,
                struct stack *stack)
{
  struct own_memory data = own_memory (NULL);
  struct own_code code;
  struct address_space space = own_space (&data.memory, &code, NULL);
  uintptr_t values[REGISTER_COUNT];
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    __builtin_memcpy (&values[number],
                      (const char *)context + context_offset (number),
                      sizeof *values);
  trust_stack (unwinder, values[STACK_REGISTER], space.stack);
  walk_interrupted (&unwinder->rules, &space, values, stack);
  if (!stack->is_split && stack->end == GMON_WALK_WHOLE)
    learn_stack (unwinder, values[STACK_REGISTER],
                 stack->frames[stack->depth - 1].sp);
  if (after_walk)
    after_walk (stack, &data);
}

void
unwind_copy (struct unwinder *unwinder, const uintptr_t values[REGISTER_COUNT],
             struct memory *copy, struct stack *stack)
{
  struct own_code code;
  struct address_space space = own_space (copy, &code, NULL);
  walk_interrupted (&unwinder->rules, &space, values, stack);
}

void
unwind_blocked (struct unwinder *unwinder, uintptr_t pc, uintptr_t sp,
                struct stack *stack)
{
  struct own_memory data = own_memory (unwinder->stack_window);
  struct own_code code;
  struct address_space space
      = own_space (&data.memory, &code, unwinder->code_window);
  walk_blocked (&unwinder->rules, &space, pc, sp, stack);
  if (after_walk)
    after_walk (stack, &data);
}
