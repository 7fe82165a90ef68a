/* Run calls of every kind one instruction at a time, and print each different
   thing that the handler of SIGTRAP sees: the place, the registers that a stub
   could borrow, and the backtrace.  */

#include "expect.h"

#include <execinfo.h>
#include <ucontext.h>

enum
{
  TRAP_FLAG = 0x100,
  MOST_FRAMES = 16,
  MOST_STEPS = 4096
};

extern char __executable_start[], etext[];
extern int branches_at_once (long), loops_without_room (long),
    calls_without_room (long), is_joined (long), marked_for_ibt (long),
    keeps_registers (long), jumps_far (long);

static struct step
{
  void *frames[MOST_FRAMES];
  long depth;
  long registers[4];
} steps[MOST_STEPS];
static int step_count;
static char *stack_start;

static int
is_own (const void *address)
{
  return (char *)address >= __executable_start && (char *)address < etext;
}

static long
relative (long value)
{
  return is_own ((void *)value) ? (char *)value - __executable_start : value;
}

static void
on_trap (int number, siginfo_t *info, void *context)
{
  const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  struct step *step = &steps[step_count];
  (void)number, (void)info;
  step->depth = backtrace (step->frames, MOST_FRAMES);
  EXPECT (step->depth > 4 && step->frames[2] == (void *)registers[REG_RIP]);
  if (!is_own (step->frames[2]))
    return;
  step->registers[0] = relative (registers[REG_RAX]);
  step->registers[1] = relative (registers[REG_RCX]);
  step->registers[2] = relative (registers[REG_R11]);
  step->registers[3] = stack_start - (char *)registers[REG_RSP];
  step_count += !step_count || memcmp (step, step - 1, sizeof *step) != 0;
  EXPECT (step_count < MOST_STEPS);
}

static int (*volatile const functions[]) (long)
    = { branches_at_once, loops_without_room, calls_without_room, is_joined,
        marked_for_ibt,   keeps_registers,    jumps_far };

static VISIBLE int
call_all (void)
{
  int sum = branches_at_once (1) + loops_without_room (2)
            + calls_without_room (0) + is_joined (1);
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    sum += functions[i](2);
  return sum;
}

static VISIBLE int
step_through (void)
{
  stack_start = __builtin_frame_address (0);
  __asm__ volatile("xor %%eax, %%eax; xor %%ecx, %%ecx; xor %%r11d, %%r11d;"
                   "pushf; orl %0, (%%rsp); popf"
                   :
                   : "i"(TRAP_FLAG)
                   : "rax", "rcx", "r11", "memory");
  int sum = call_all ();
  __asm__ volatile("pushf; andl %0, (%%rsp); popf" : : "i"(~TRAP_FLAG));
  return sum;
}

int
main (void)
{
  struct sigaction action
      = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };
  backtrace (steps->frames, 1); /* This loads libgcc.  */
  EXPECT (!sigaction (SIGTRAP, &action, NULL));
  /* After a first time, the entry stubs find their arcs themselves.  */
  call_all ();
  printf ("%d\n", step_through ());
  for (const struct step *step = steps; step < steps + step_count; step++)
    {
      for (int i = 0; i < step->depth; i++)
        printf ("%lx ", is_own (step->frames[i])
                            ? relative ((long)step->frames[i])
                            : 0);
      printf ("| %lx %lx %lx %lx\n", step->registers[0], step->registers[1],
              step->registers[2], step->registers[3]);
    }
  return 0;
}
