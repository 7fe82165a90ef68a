/* Where handlers run, and which memory samples leave alone.  Each scene passes
   unprofiled too, and spends 0.2 s in work.  */

#include "work.h"

#include <errno.h>
#include <execinfo.h>
#include <setjmp.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

enum
{
  SIZE = 1 << 16,
  AUTODISARM = (int)(1U << 31)
};

static volatile uintptr_t frames[NSIG];

static stack_t
new_alternate_stack (int flags)
{
  stack_t stack = { mmap (NULL, SIZE, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                    flags, SIZE };
  EXPECT (!sigaltstack (&stack, NULL));
  return stack;
}

static int
lies_on (const stack_t *stack, uintptr_t address)
{
  return address - (uintptr_t)stack->ss_sp < stack->ss_size;
}

static void
handle (int number, void (*handler) (int, siginfo_t *, void *), int flags)
{
  struct sigaction action
      = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags };
  EXPECT (!sigaction (number, &action, NULL));
}

static void
note_frame (int number, siginfo_t *info, void *context)
{
  frames[number] = (uintptr_t)__builtin_frame_address (0);
  /* A garbage collector finds the registers by scanning from here.  */
  EXPECT ((uintptr_t)context - frames[number] < 2 << 20);
  EXPECT (info->si_signo == number);
}

static void
never_written (void)
{
  stack_t stack = new_alternate_stack (0);
  memset (stack.ss_sp, 1, SIZE);
  work (0.1);
  for (int i = 0; i < SIZE; i++)
    EXPECT (((char *)stack.ss_sp)[i] == 1);
  EXPECT (!munmap (stack.ss_sp, SIZE));
  work (0.1);
}

static void
set_through_syscall (void)
{
  stack_t stack = new_alternate_stack (0), old;
  EXPECT (!syscall (SYS_sigaltstack, &stack, &old));
  EXPECT (old.ss_sp == stack.ss_sp && !munmap (stack.ss_sp, SIZE));
  stack.ss_size = 1;
  EXPECT (syscall (SYS_sigaltstack, &stack, NULL) == -1 && errno == ENOMEM);
  work (0.2);
}

static void
use_much_stack (int number, siginfo_t *info, void *context)
{
  volatile char room[1 << 20];
  for (size_t i = sizeof room; i > 0; i -= 1024)
    room[i - 1] = 0;
  note_frame (number, info, context);
  work (0.1);
}

/* One of the signals is claimed by the runtime.  */
static void
without_an_alternate_stack (void)
{
  handle (SIGUSR1, use_much_stack, SA_ONSTACK);
  handle (SIGBUS, use_much_stack, SA_ONSTACK);
  EXPECT (!raise (SIGUSR1) && !raise (SIGBUS));
}

static void
each_on_its_own_stack (void)
{
  static const int numbers[] = { SIGUSR1, SIGBUS };
  stack_t stack = new_alternate_stack (0);
  for (int i = 0; i < 2; i++)
    {
      handle (numbers[i], note_frame, SA_ONSTACK);
      EXPECT (!raise (numbers[i]) && lies_on (&stack, frames[numbers[i]]));
      handle (numbers[i], note_frame, 0);
      EXPECT (!raise (numbers[i]));
      EXPECT ((uintptr_t)&stack - frames[numbers[i]] < SIZE);
    }
  work (0.2);
}

static void
raise_another (int number, siginfo_t *info, void *context)
{
  stack_t now;
  note_frame (number, info, context);
  EXPECT (!sigaltstack (NULL, &now) && now.ss_flags == SS_ONSTACK);
  now.ss_flags = 0;
  EXPECT (sigaltstack (&now, NULL) && errno == EPERM);
  work (0.2);
  EXPECT (!raise (SIGHUP));
}

/* The kernel delivers the second of two pending signals on top of the first.
 */
static void
nested (void)
{
  sigset_t all, before;
  stack_t stack = new_alternate_stack (0);
  handle (SIGUSR1, raise_another, SA_ONSTACK);
  handle (SIGALRM, note_frame, 0);
  handle (SIGHUP, note_frame, SA_ONSTACK);
  sigfillset (&all);
  EXPECT (!sigprocmask (SIG_BLOCK, &all, &before));
  EXPECT (!raise (SIGUSR1) && !raise (SIGALRM) && sigsuspend (&before));
  EXPECT (lies_on (&stack, frames[SIGUSR1])
          && lies_on (&stack, frames[SIGHUP]));
  EXPECT (lies_on (&stack, frames[SIGALRM]));
  EXPECT (frames[SIGHUP] < frames[SIGUSR1]);
}

static void
find_stack_gone (int number, siginfo_t *info, void *context)
{
  stack_t now;
  note_frame (number, info, context);
  EXPECT (!sigaltstack (NULL, &now) && now.ss_flags == SS_DISABLE);
}

static void
disarmed (void)
{
  stack_t stack = new_alternate_stack (AUTODISARM), now;
  handle (SIGUSR1, find_stack_gone, SA_ONSTACK);
  EXPECT (!raise (SIGUSR1) && lies_on (&stack, frames[SIGUSR1]));
  EXPECT (!sigaltstack (NULL, &now) && now.ss_sp == stack.ss_sp);
  work (0.2);
}

static sigjmp_buf rescue;

static void
leave (int number, siginfo_t *info, void *context)
{
  note_frame (number, info, context);
  siglongjmp (rescue, 1);
}

static VISIBLE int
descend (int depth) /* NOLINT(misc-no-recursion) */
{
  volatile char room[4096];
  room[0] = 0;
  return depth < 0 ? 0 : descend (depth + 1) + room[0];
}

static void
overflow (void)
{
  static stack_t stack;
  stack = new_alternate_stack (0);
  handle (SIGSEGV, leave, SA_ONSTACK);
  for (volatile int i = 0; i < 2; i++)
    if (!sigsetjmp (rescue, 1))
      descend (0);
  EXPECT (lies_on (&stack, frames[SIGSEGV]));
  work (0.2);
}

static volatile int depth_seen;
static volatile double noise = 1;

static void
count_frames (int number, siginfo_t *info, void *context)
{
  void *addresses[64];
  note_frame (number, info, context);
  depth_seen = backtrace (addresses, 64);
  noise = noise * 3 + number;
}

/* The vector registers come back from the frame that was moved.  */
static void
frame_is_whole (void)
{
  int depths[2];
  new_alternate_stack (0);
  for (volatile int i = 0; i < 2; i++)
    {
      handle (SIGALRM, count_frames, i ? SA_ONSTACK : 0);
      EXPECT (!raise (SIGALRM));
      depths[i] = depth_seen;
    }
  EXPECT (depths[0] == depths[1]);
  double sum = 0, count = 0;
  depth_seen = 0;
  ualarm (1000, 0);
  for (; !depth_seen; count++) /* NOLINT(cert-flp30-c) */
    sum += 0.5;
  EXPECT (sum * 2 == count);
  work (0.2);
}

MAIN_OF_SCENES (SCENE (never_written), SCENE (set_through_syscall),
                SCENE (without_an_alternate_stack),
                SCENE (each_on_its_own_stack), SCENE (nested),
                SCENE (disarmed), SCENE (overflow), SCENE (frame_is_whole))
