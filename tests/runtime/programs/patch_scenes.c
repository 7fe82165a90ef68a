/* What a program may do while its patched code is counted.  */

#include "work.h"

#include <asm/prctl.h>
#include <dlfcn.h>
#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

static void (*volatile step_pointer) (void) = step;

/* Twice COUNT calls, by a site's stub and by an entry's.  */
static VISIBLE void
both_ways (long count)
{
  while (count-- > 0)
    {
      step ();
      step_pointer ();
    }
}

static void *
count_much (void *unused)
{
  both_ways (5000000);
  return unused;
}

static void
threads (void)
{
  in_threads (4, count_much, NULL);
}

static void *
count_little (void *unused)
{
  both_ways (5);
  return unused;
}

static void
short_threads (void)
{
  for (int i = 0; i < 250; i++)
    in_threads (2, count_little, NULL);
}

static volatile sig_atomic_t alarms;

static VISIBLE void
on_alarm (int number)
{
  (void)number;
  both_ways (1);
  alarms++;
}

static void
handlers (void)
{
  long turns = 0;
  sigset_t all;
  sigfillset (&all);
  EXPECT (signal (SIGALRM, on_alarm) == SIG_DFL);
  for (ualarm (200, 200); alarms < 500; turns++)
    both_ways (1);
  EXPECT (!sigprocmask (SIG_BLOCK, &all, NULL));
  EXPECT (signal (SIGALRM, SIG_IGN) == on_alarm);
  printf ("%ld %d\n", turns, alarms);
}

static int
as_child (void *unused)
{
  (void)unused;
  both_ways (100);
  _exit (0);
}

static void
expect_child (long pid)
{
  if (!pid)
    as_child (NULL);
  expect_success_of ((pid_t)pid);
}

static void
children (void)
{
  char *stack = mmap (NULL, 8192, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANON, -1, 0);
  EXPECT (!mprotect (stack, 4096, PROT_NONE));
  both_ways (1);
  expect_child (fork ());
  expect_child (syscall (SYS_fork));
  expect_child (syscall (SYS_clone, SIGCHLD, 0, 0, 0, 0));
  expect_child (clone (as_child, stack + 8192, SIGCHLD, NULL));
  both_ways (2);
}

static void
killed (void)
{
  in_threads (2, count_little, NULL);
  both_ways (40);
  kill (getpid (), SIGKILL);
}

static VISIBLE int
load (const int *place)
{
  return *place;
}

static void
on_fault (int number, siginfo_t *info, void *context)
{
  static const int remedy = 42;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  (void)number, (void)info;
  EXPECT (registers[REG_RIP] - (greg_t)load <= 4);
  EXPECT (registers[REG_RIP] >= (greg_t)load);
  registers[REG_RDI] = (greg_t)&remedy;
}

static void
faults (void)
{
  int (*volatile pointer) (const int *) = load;
  struct sigaction action
      = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };
  const int *place = mmap (NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  EXPECT (!sigaction (SIGSEGV, &action, NULL));
  for (int i = 0; i < 10; i++)
    EXPECT (load (place) == 42 && pointer (place) == 42);
}

/* The handler goes on at the next instruction, which has been moved too.  */
int load_or_five (const int *place);
__asm__(".pushsection .text; .balign 16; .type load_or_five, @function;"
        "load_or_five: .cfi_startproc; mov (%rdi), %eax; inc %eax; ret;"
        ".cfi_endproc; .size load_or_five, . - load_or_five; .popsection");

static void
skip_load (int number, siginfo_t *info, void *context)
{
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  (void)number, (void)info;
  registers[REG_RIP] += 2;
  registers[REG_RAX] = 4;
}

static void
skipped_faults (void)
{
  int (*volatile pointer) (const int *) = load_or_five;
  struct sigaction action
      = { .sa_sigaction = skip_load, .sa_flags = SA_SIGINFO };
  EXPECT (!sigaction (SIGSEGV, &action, NULL));
  for (int i = 0; i < 10; i++)
    EXPECT (load_or_five (NULL) == 5 && pointer (NULL) == 5);
}

int divide (int dividend, int divisor);
__asm__(".pushsection .text; .balign 16; .type divide, @function;"
        "divide: .cfi_startproc; mov %edi, %eax; cltd; idiv %esi; ret;"
        ".cfi_endproc; .size divide, . - divide; .popsection");

static void
on_division (int number, siginfo_t *info, void *context)
{
  (void)number;
  EXPECT ((uintptr_t)info->si_addr == (uintptr_t)divide + 3);
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSI] = 2;
}

static void
divisions (void)
{
  int (*volatile pointer) (int, int) = divide;
  struct sigaction action
      = { .sa_sigaction = on_division, .sa_flags = SA_SIGINFO };
  EXPECT (!sigaction (SIGFPE, &action, NULL));
  for (int i = 0; i < 10; i++)
    EXPECT (divide (8, 0) == 4 && pointer (8, 0) == 4);
}

/* The runtime stands in for these, and does the work of some itself.  */
static void
wrapped (void)
{
  Dl_info info;
  for (int i = 0; i < 7; i++)
    {
      EXPECT (!sigaction (SIGBUS, NULL, &(struct sigaction){ 0 }));
      EXPECT (!sigaltstack (NULL, &(stack_t){ 0 }));
      EXPECT (!nanosleep (&(struct timespec){ 0, 1000 }, NULL));
      EXPECT (dladdr (dlsym (RTLD_DEFAULT, "sigaltstack"), &info));
      EXPECT (!strcmp (info.dli_sname, "sigaltstack"));
      EXPECT (info.dli_saddr == (void *)sigaltstack);
    }
}

static void
own_gs (void)
{
  static long words[2] = { 1234, 5678 };
  long seen;
  both_ways (10);
  EXPECT (!syscall (SYS_arch_prctl, ARCH_SET_GS, words));
  both_ways (10);
  in_threads (1, count_little, NULL);
  __asm__ volatile("mov %%gs:8, %0" : "=r"(seen));
  EXPECT (seen == 5678 && words[0] == 1234);
}

static void
busy (void)
{
  while (seconds_on (CLOCK_THREAD_CPUTIME_ID) < 0.4)
    both_ways (1000000);
}

static void
cut_short (void)
{
  both_ways (10);
  EXPECT (!truncate ("gmon.out", 0));
  both_ways (10);
  in_threads (1, count_little, NULL);
}

MAIN_OF_SCENES (SCENE (threads), SCENE (short_threads), SCENE (handlers),
                SCENE (children), SCENE (killed), SCENE (faults),
                SCENE (skipped_faults), SCENE (divisions), SCENE (wrapped),
                SCENE (own_gs), SCENE (busy), SCENE (cut_short))
