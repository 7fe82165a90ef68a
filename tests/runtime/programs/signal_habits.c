/* What programs do with signals.  Each scene passes unprofiled too, and spends
   0.2 s in work.  */

#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static volatile sig_atomic_t received;
static char *volatile handler_frame;

static void
count_signal (int number)
{
  (void)number;
  /* NOLINTNEXTLINE(bugprone-signal-handler): this is no call.  */
  handler_frame = __builtin_frame_address (0);
  received++;
}

static void
work_in_handler (int number)
{
  count_signal (number);
  work (0.2);
}

static sigset_t
all_signals (void)
{
  sigset_t set;
  sigfillset (&set);
  return set;
}

static int
is_blocked (int number)
{
  sigset_t now;
  EXPECT (!sigprocmask (SIG_BLOCK, NULL, &now));
  return sigismember (&now, number);
}

static void
handle (int number, void (*handler) (int), int flags)
{
  struct sigaction action = { .sa_handler = handler,
                              .sa_mask = all_signals (),
                              .sa_flags = flags };
  struct sigaction seen;
  EXPECT (!sigaction (number, &action, NULL)
          && !sigaction (number, NULL, &seen));
  EXPECT (seen.sa_handler == handler && sigismember (&seen.sa_mask, SIGURG));
  EXPECT ((seen.sa_flags & (SA_ONSTACK | SA_RESTART | SA_SIGINFO)) == flags);
}

static void
sees_defaults (void)
{
  stack_t stack;
  for (int number = 1; number < 32; number++)
    {
      struct sigaction action;
      EXPECT (!sigaction (number, NULL, &action) && !is_blocked (number));
      EXPECT (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    }
  EXPECT (!sigaltstack (NULL, &stack) && stack.ss_flags == SS_DISABLE);
  work (0.2);
}

static void
own_timer (void)
{
  signal (SIGPROF, count_signal);
  setitimer (ITIMER_PROF, &(struct itimerval){ { 0, 20000 }, { 0, 20000 } },
             NULL);
  work (0.2);
  EXPECT (received >= 3 && received <= 30);
}

static void
own_urgent_handler (void)
{
  handle (SIGURG, count_signal, 0);
  usleep (1000);
  raise (SIGURG);
  work (0.2);
  EXPECT (received == 1);
  EXPECT (sysv_signal (SIGURG, count_signal) == count_signal);
  usleep (1000);
  kill (getpid (), SIGURG);
  EXPECT (received == 2 && signal (SIGURG, SIG_IGN) == SIG_DFL);
}

static void
urgent_while_blocked (void)
{
  sigset_t set = all_signals (), old, pending;
  int number = 0;
  handle (SIGURG, count_signal, 0);
  EXPECT (!sigprocmask (SIG_BLOCK, &set, &old) && !raise (SIGURG));
  EXPECT (!sigpending (&pending) && sigismember (&pending, SIGURG)
          && !received);
  EXPECT (!sigwait (&set, &number) && number == SIGURG && !received);
  EXPECT (!kill (getpid (), SIGURG) && sigsuspend (&old) && received == 1);
  EXPECT (!raise (SIGURG) && received == 1);
  EXPECT (!sigprocmask (SIG_SETMASK, &old, NULL) && received == 2);
  work (0.2);
}

static void
reset_all (void)
{
  for (int number = 1; number < NSIG; number++)
    {
      sigignore (number);
      sigset (number, SIG_DFL);
      sysv_signal (number, SIG_DFL);
      signal (number, SIG_DFL);
    }
  work (0.2);
}

static void *
blocked_worker (void *unused)
{
  EXPECT (is_blocked (SIGURG) && is_blocked (SIGBUS) && is_blocked (SIGUSR2));
  return worker (unused);
}

static void
inherit_mask (void)
{
  sigset_t set = all_signals ();
  EXPECT (!pthread_sigmask (SIG_SETMASK, &set, NULL));
  in_threads (1, blocked_worker, NULL);
}

static void
mask_attribute (void)
{
#if __GLIBC_PREREQ(2, 32)
  sigset_t set = all_signals ();
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setsigmask_np (&attributes, &set);
  in_threads (1, blocked_worker, &attributes);
#else
  inherit_mask ();
#endif
}

static void
old_masks (void)
{
  EXPECT (!sighold (SIGURG) && is_blocked (SIGURG));
  work (0.1);
  EXPECT (!sigrelse (SIGURG) && !is_blocked (SIGURG));
  int old = sigblock (-1);
  work (0.1);
  EXPECT (sigsetmask (old) & 1 << (SIGURG - 1) && !is_blocked (SIGURG));
}

static void
jump_restores_mask (void)
{
  static sigjmp_buf landing;
  sigset_t set = all_signals ();
  if (!sigsetjmp (landing, 1))
    {
      sigprocmask (SIG_BLOCK, &set, NULL);
      siglongjmp (landing, 1);
    }
  EXPECT (!is_blocked (SIGURG));
  work (0.2);
}

static void
coroutine (void)
{
  blocked_worker (NULL);
}

static void
context_mask (void)
{
  static char stack[1 << 16];
  ucontext_t here, there;
  EXPECT (!getcontext (&there));
  there.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
  there.uc_link = &here;
  there.uc_sigmask = all_signals ();
  makecontext (&there, coroutine, 0);
  EXPECT (!swapcontext (&here, &there) && !is_blocked (SIGURG));
}

static void
handler_blocks_all (void)
{
  handle (SIGUSR1, work_in_handler, SA_RESTART);
  EXPECT (!raise (SIGUSR1) && received == 1);
}

/* The stack has a guard page below it.  */
static void
use_alternate_stack (size_t size, void (*handler) (int))
{
  size_t guard = 1 << 16;
  char *memory = mmap (NULL, 2 * guard + size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  stack_t stack = { .ss_sp = memory + guard, .ss_size = size }, seen;
  EXPECT (!mprotect (memory, guard, PROT_NONE) && !sigaltstack (&stack, NULL));
  handle (SIGUSR1, handler, SA_ONSTACK);
  EXPECT (!raise (SIGUSR1) && received == 1);
  EXPECT (!sigaltstack (NULL, &seen) && !seen.ss_flags);
  EXPECT (seen.ss_sp == stack.ss_sp && seen.ss_size == size);
}

static void
roomy_alternate_stack (void)
{
  stack_t stack;
  use_alternate_stack (1 << 16, work_in_handler);
  EXPECT (!sigaltstack (&(stack_t){ .ss_flags = SS_DISABLE }, &stack));
  EXPECT ((size_t)(handler_frame - (char *)stack.ss_sp) < stack.ss_size);
}

static void
idle_in_handler (int number)
{
  count_signal (number);
  for (int i = 0; i < 20000000; i++)
    SIDE_EFFECT ();
}

static void
tight_alternate_stack (void)
{
  use_alternate_stack (6 << 10, idle_in_handler);
  work (0.2);
}

static void *
use_up_stack (void *unused)
{
  pthread_attr_t attributes;
  void *bottom;
  size_t size;
  pthread_getattr_np (pthread_self (), &attributes);
  pthread_attr_getstack (&attributes, &bottom, &size);
  work (1e-9);
  volatile char filler[(char *)&size - (char *)bottom - 1024];
  filler[0] = 0;
  work (0.2 + filler[0]);
  return unused;
}

static void
no_stack_left (void)
{
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, PTHREAD_STACK_MIN);
  in_threads (1, use_up_stack, &attributes);
}

static void
on_notification (union sigval value)
{
  work (0.2);
  sem_post (value.sival_ptr);
}

static void
notification_thread (void)
{
  static sem_t done;
  timer_t timer;
  struct sigevent event = { .sigev_notify = SIGEV_THREAD,
                            .sigev_value.sival_ptr = &done,
                            .sigev_notify_function = on_notification };
  EXPECT (!sem_init (&done, 0, 0)
          && !timer_create (CLOCK_MONOTONIC, &event, &timer));
  EXPECT (!timer_settime (
      timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 1 }, NULL));
  EXPECT (!sem_wait (&done));
}

static sigjmp_buf after_fault;

static void
leave_fault (int number)
{
  siglongjmp (after_fault, number);
}

static void
own_bus_error (void)
{
  volatile char *beyond = mmap (NULL, 1, PROT_READ, MAP_SHARED,
                                open ("empty", O_RDWR | O_CREAT, 0600), 0);
  handle (SIGBUS, leave_fault, 0);
  for (volatile int i = 0; i < 2; i++)
    if (sigsetjmp (after_fault, 1) != SIGBUS)
      EXPECT (*beyond && !"a read past the end");
  work (0.2);
}

static void
inherited_state (void)
{
  EXPECT (is_blocked (SIGURG) && signal (SIGURG, SIG_DFL) == SIG_IGN);
}

static void
pass_state_to_exec (void)
{
  work (0.2);
  EXPECT (!sighold (SIGURG) && !sigignore (SIGURG));
  execl (own_path, own_path, "inherited_state", NULL);
  EXPECT (!"a return from exec");
}

static void
pass_state_to_spawn (void)
{
  pid_t child;
  char *words[] = { own_path, "inherited_state", NULL };
  EXPECT (!sighold (SIGURG) && !sigignore (SIGURG));
  EXPECT (!posix_spawn (&child, own_path, NULL, NULL, words, environ));
  expect_success_of (child);
  work (0.2);
}

MAIN_OF_SCENES (SCENE (pass_state_to_spawn), SCENE (sees_defaults),
                SCENE (own_timer), SCENE (own_urgent_handler),
                SCENE (urgent_while_blocked), SCENE (reset_all),
                SCENE (inherit_mask), SCENE (mask_attribute),
                SCENE (old_masks), SCENE (jump_restores_mask),
                SCENE (context_mask), SCENE (handler_blocks_all),
                SCENE (roomy_alternate_stack), SCENE (tight_alternate_stack),
                SCENE (no_stack_left), SCENE (notification_thread),
                SCENE (own_bus_error), SCENE (inherited_state),
                SCENE (pass_state_to_exec))
