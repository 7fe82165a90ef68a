#include "libmcount/signals/resume.h"

#include "libmcount/base/calls.h"
#include "libmcount/life/run.h"
#include "libmcount/life/threads.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/handlers.h"
#include "libmcount/signals/masks.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

#include <linux/futex.h>
#include <time.h>

enum way
{
  GIVE_UP,
  REPEAT, /* It has no timeout, an absolute one, or one that counts down.  */
  RESTART /* The kernel knows the rest, until the handler returns.  */
};

static enum way
way_to_resume (long number, const ucontext_t *context)
{
  switch (number)
    {
#ifdef SYS_poll
    case SYS_poll:
      return RESTART;
    case SYS_pause:
    case SYS_select:
#endif
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_rt_sigsuspend:
      return REPEAT;
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
      return (int)arch_call_argument (context, 3) < 0 ? REPEAT : GIVE_UP;
    case SYS_rt_sigtimedwait:
      return arch_call_argument (context, 2) ? GIVE_UP : REPEAT;
    case SYS_clock_nanosleep:
      return arch_call_argument (context, 1) & TIMER_ABSTIME ? REPEAT
                                                             : RESTART;
    case SYS_futex:
      {
        int operation = (int)arch_call_argument (context, 1) & FUTEX_CMD_MASK;
        return (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET)
                       && arch_call_argument (context, 3)
                   ? RESTART
                   : GIVE_UP;
      }
    case SYS_nanosleep:
      return RESTART;
    default:
      return GIVE_UP;
    }
}

/* The wait goes on inside this handler, under the program's mask.  False
   where there is no restart_syscall, as in an emulator.  */
static __attribute__ ((noinline)) bool
restart (struct thread *thread, ucontext_t *context)
{
  void *again[5];
  __builtin_setjmp (again);
  thread->restart_point = again;
  long result = arch_restart_call (&context->uc_sigmask);
  if (result != -ENOSYS)
    arch_set_call_result (context, result);
  return result != -ENOSYS;
}

/* The program's handlers would run on the signal stack meanwhile, which a
   garbage collector cannot bear.  With a toggle, wrappers do it better.  */
static bool
may_wait_here (const ucontext_t *context)
{
  return !run.settings.signal && !signal_stack_is_tight (&context->uc_stack);
}

/* Whether CONTEXT is in that wait, or just about to begin it.  */
static bool
is_restarting (const ucontext_t *context)
{
  uintptr_t pc = arch_interrupted_pc (context);
  return pc == (uintptr_t)arch_restart_call_end
             ? arch_call_was_interrupted (context)
             : pc >= (uintptr_t)arch_restart_call
                   && pc < (uintptr_t)arch_restart_call_end;
}

/* A tick often falls on the return from a handler of the program's, and then
   finds the EINTR that the program is owed.  A sample ends a wait itself only
   on older kernels, or if the wait's own mask has let it in.  */
static bool
may_follow_handler (const ucontext_t *context)
{
  return !(*set_of (&context->uc_sigmask) & SIGNAL_BIT (SAMPLE_SIGNAL))
         && handlers_may_have_run ();
}

void
resume_interrupted_call (ucontext_t *context, bool is_sample)
{
  struct thread *thread = current_thread;
  signal_set pending = 0;
  /* A second signal: returning from it would make the kernel forget.  */
  if (thread && is_restarting (context))
    __builtin_longjmp (thread->restart_point, 1);
  if (!thread || !arch_call_was_interrupted (context))
    return;
  if (is_sample && may_follow_handler (context))
    return;
  /* A signal of the program's is due, and the call would have ended anyway. */
  SYSCALL (rt_sigpending, &pending, sizeof pending);
  if (pending & ~*set_of (&context->uc_sigmask) & ~claimed_signals)
    return;

  long number = arch_call_number (context);
  enum way way = way_to_resume (number, context);
  if (way == REPEAT)
    arch_repeat_call (context, number);
  else if (way == RESTART && may_wait_here (context)
           && restart (thread, context))
    return;
  thread->call_was_cut_short = arch_call_was_interrupted (context);
}

bool
call_was_cut_short (void)
{
  return current_thread
         && EXCHANGE (current_thread->call_was_cut_short, false);
}
