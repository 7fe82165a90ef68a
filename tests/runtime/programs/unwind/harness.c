/* harness [alone]: runs a scenario and walks its stack at thousands of points:
   after every instruction on x86-64, and by timer elsewhere.  Each line of
   output is

       POINTS END PEER BLOCKED outermost;...;innermost

   END is "whole" or "cut".  PEER is how glibc's backtrace compares, and
   BLOCKED is how a walk from pc and sp alone compares: "same", "shorter",
   "longer" or "differs".  With "alone", backtrace is not asked; it crashes
   where unwind data is wrong.  */

#include "harness.h"

#include "libmcount/objects/objects.h"
#include "libmcount/objects/unwinder.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

enum
{
  MAX_OBJECTS = 32,
  MAX_KINDS = 1 << 16,
  MAX_FRAMES = 40
};

/* The points at which everything came out alike.  */
struct kind
{
  unsigned points;
  struct outcome
  {
    const char *end, *peer, *blocked;
    size_t depth;
    uintptr_t frames[MAX_FRAMES];
  } outcome;
};

static struct object objects[MAX_OBJECTS];
static size_t object_count;
static struct unwinder unwinder, observer;
static struct kind kinds[MAX_KINDS];
static volatile unsigned points;
static bool is_alone;

struct object *
object_at (uintptr_t address)
{
  for (size_t i = 0; i < object_count; i++)
    if (address >= objects[i].start && address < objects[i].end)
      return &objects[i];
  return NULL;
}

bool
object_pin (struct object *object)
{
  return object;
}

void
object_unpin (struct object *object)
{
  (void)object;
}

void *
pages_map (size_t size)
{
  void *pages = mmap (NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

long
with_own_descriptors (long (*work) (void *), void *argument)
{
  return work (argument);
}

static int
add_object (struct dl_phdr_info *info, size_t size, void *program)
{
  struct object *object = &objects[object_count++];
  (void)size;
  object->path = *info->dlpi_name ? info->dlpi_name : program;
  object->facts.bias = info->dlpi_addr;
  for (int i = 0; i < info->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &info->dlpi_phdr[i];
      if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
        {
          object->start = info->dlpi_addr + segment->p_vaddr;
          object->end = object->start + segment->p_memsz;
        }
    }
  unwind_tables_init (&object->tables, info->dlpi_addr, info->dlpi_phdr,
                      info->dlpi_phnum);
  return object_count == MAX_OBJECTS;
}

/* A return address in OTHER is one past our address for the same frame.  */
static const char *
compare (const struct stack *ours, const uintptr_t *other, size_t depth)
{
  for (size_t i = 0; i < depth && i < ours->depth; i++)
    if (other[i] - ours->frames[i].address > 1)
      return "differs";
  return depth == ours->depth  ? "same"
         : depth < ours->depth ? "shorter"
                               : "longer";
}

static const char *
compare_with_backtrace (const struct stack *ours, uintptr_t trampoline)
{
  uintptr_t frames[MAX_FRAMES];
  size_t depth = backtrace ((void **)frames, MAX_FRAMES);
  size_t first = 0;
  while (first < depth && frames[first++] != trampoline)
    continue;
  return compare (ours, frames + first, depth - first);
}

static const char *
compare_with_blocked (const struct stack *ours, const ucontext_t *context)
{
  static struct stack stack;
  uintptr_t frames[MAX_FRAMES];
  uintptr_t sp;
  memcpy (&sp, (const char *)context + context_offset (STACK_REGISTER),
          sizeof sp);
  unwind_blocked (&observer, ours->frames[0].address, sp, &stack);
  for (size_t i = 0; i < stack.depth && i < MAX_FRAMES; i++)
    frames[i] = stack.frames[i].address;
  return stack.depth > MAX_FRAMES ? "differs"
                                  : compare (ours, frames, stack.depth);
}

static void
count (const struct outcome *outcome)
{
  size_t slot = 0;
  for (size_t i = 0; i < outcome->depth; i++)
    slot = (slot * 31 + outcome->frames[i]) % MAX_KINDS;
  while (kinds[slot].points
         && memcmp (&kinds[slot].outcome, outcome, sizeof *outcome) != 0)
    slot = (slot + 1) % MAX_KINDS;
  kinds[slot].outcome = *outcome;
  kinds[slot].points++;
  points++;
}

/* TRAMPOLINE is where the signal handler returns to.  */
static void
take_point (const ucontext_t *context, void *trampoline)
{
  static struct stack stack;
  unwind_context (&unwinder, context, &stack);
  if (stack.depth > MAX_FRAMES)
    abort ();
  struct outcome outcome
      = { .end = stack.end == GMON_WALK_WHOLE ? "whole" : "cut",
          .peer = is_alone
                      ? "unasked"
                      : compare_with_backtrace (&stack, (uintptr_t)trampoline),
          .blocked = compare_with_blocked (&stack, context),
          .depth = stack.depth };
  for (size_t i = 0; i < stack.depth; i++)
    outcome.frames[i] = stack.frames[i].address;
  count (&outcome);
}

#ifdef __x86_64__

enum
{
  TRAP_FLAG = 0x100,
  MIN_POINTS = 3000
};

static void
on_signal (int number, siginfo_t *info, void *context)
{
  (void)number;
  (void)info;
  take_point (context, __builtin_return_address (0));
}

/* The kernel clears the flag for a handler, so a scenario's handlers are
   stepped only through what they call after this.  */
void
interrupt_often (bool is_on)
{
  /* No unwind data describes the pushes below, so a frame pointer must.  */
  ESCAPE (__builtin_frame_address (0));
  uint64_t flags = __builtin_ia32_readeflags_u64 () & ~(uint64_t)TRAP_FLAG;
  __builtin_ia32_writeeflags_u64 (is_on ? flags | TRAP_FLAG : flags);
}

#define INTERRUPTION SIGTRAP

#else

enum
{
  MIN_POINTS = 1000
};

static volatile bool is_wanted;

/* The timer starts afresh each time, so that the scenario gets on however slow
   the emulator is.  */
static void
start_timer (void)
{
  struct itimerval once = { .it_value.tv_usec = 20 + points % 64 };
  setitimer (ITIMER_REAL, &once, NULL);
}

static void
on_signal (int number, siginfo_t *info, void *context)
{
  (void)number;
  (void)info;
  if (!is_wanted)
    return;
  take_point (context, __builtin_return_address (0));
  start_timer ();
}

void
interrupt_often (bool is_on)
{
  bool was_on = is_wanted;
  is_wanted = is_on;
  if (is_on && !was_on)
    start_timer ();
}

#define INTERRUPTION SIGALRM

#endif

static void
print_frame (uintptr_t address, char after)
{
  Dl_info info;
  if (!dladdr ((void *)address, &info))
    printf ("?%c", after);
  else if (info.dli_sname)
    printf ("%s%c", info.dli_sname, after);
  else
    printf ("%#tx@%s%c", (char *)address - (char *)info.dli_fbase,
            basename (info.dli_fname), after);
}

int
main (int argc, char **argv)
{
  struct sigaction action
      = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };
  void *unused;
  is_alone = argc > 1 && strcmp (argv[1], "alone") == 0;
  backtrace (&unused, 1); /* The first call loads libgcc.  */
  dl_iterate_phdr (add_object, argv[0]);
  unwinder_set_stack (&unwinder, (uintptr_t)argv);
  sigfillset (&action.sa_mask);
  sigaction (INTERRUPTION, &action, NULL);

  interrupt_often (true);
  while (points < MIN_POINTS)
    scenario ();
  interrupt_often (false);

  for (const struct kind *it = kinds; it < kinds + MAX_KINDS; it++)
    if (it->points)
      {
        printf ("%u %s %s %s ", it->points, it->outcome.end, it->outcome.peer,
                it->outcome.blocked);
        for (size_t i = it->outcome.depth; i > 0; i--)
          print_frame (it->outcome.frames[i - 1], i > 1 ? ';' : '\n');
      }
  return 0;
}
