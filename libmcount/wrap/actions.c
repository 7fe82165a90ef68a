/* Every way in which a program sets a signal's action or its signal stack.  */

#include "libmcount/signals/actions.h"
#include "libmcount/life/process.h"
#include "libmcount/signals/handlers.h"
#include "libmcount/signals/masks.h"
#include "libmcount/signals/stack.h"
#include "libmcount/wrap/wrapper.h"

/* Claimed signals for which siginterrupt has turned restarting off.  */
static signal_set interrupting;

/* A vfork child has actions of its own, and must not change its parent's.  */
static bool
is_ours (int number)
{
  return is_claimed (number) && process_owns_memory ();
}

WRAPPER (int, sigaction, int number, const struct sigaction *action,
         struct sigaction *old)
{
  if (!process_owns_memory ())
    return REAL (sigaction) (number, action, old);
  if (!is_claimed (number))
    return other_sigaction (REAL (sigaction), number, action, old);
  claimed_sigaction (number, action, old);
  return 0;
}

ALIAS (__sigaction, sigaction);

static sighandler_t
set_handler (int number, sighandler_t handler, int flags, signal_set mask)
{
  struct sigaction action = { .sa_handler = handler, .sa_flags = flags }, old;
  *set_of (&action.sa_mask) = mask;
  claimed_sigaction (number, &action, &old);
  return old.sa_handler;
}

static sighandler_t
set_by_libc (sighandler_t (*real) (int, sighandler_t), int number,
             sighandler_t handler)
{
  sighandler_t old = real (number, handler);
  if (old != SIG_ERR && handler != SIG_HOLD && process_owns_memory ())
    handlers_action_replaced (number, handler);
  return old;
}

WRAPPER (sighandler_t, signal, int number, sighandler_t handler)
{
  if (handler == SIG_ERR || !is_ours (number))
    return set_by_libc (REAL (signal), number, handler);
  return set_handler (number, handler,
                      interrupting & SIGNAL_BIT (number) ? 0 : SA_RESTART,
                      SIGNAL_BIT (number));
}

ALIAS (bsd_signal, signal);
ALIAS (ssignal, signal);

WRAPPER (sighandler_t, sysv_signal, int number, sighandler_t handler)
{
  if (handler == SIG_ERR || !is_ours (number))
    return set_by_libc (REAL (sysv_signal), number, handler);
  return set_handler (number, handler, (int)(SA_RESETHAND | SA_NODEFER), 0);
}

ALIAS (__sysv_signal, sysv_signal);

WRAPPER (sighandler_t, sigset, int number, sighandler_t handler)
{
  if (handler == SIG_ERR || !is_ours (number))
    return set_by_libc (REAL (sigset), number, handler);
  struct sigaction old;
  claimed_sigaction (number, NULL, &old);
  if (handler != SIG_HOLD)
    set_handler (number, handler, 0, 0);
  signal_set before = masks_change (
      handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, SIGNAL_BIT (number));
  return before & SIGNAL_BIT (number) ? SIG_HOLD : old.sa_handler;
}

WRAPPER (int, sigignore, int number)
{
  if (is_ours (number))
    {
      set_handler (number, SIG_IGN, 0, 0);
      return 0;
    }
  if (process_owns_memory ())
    handlers_action_replaced (number, SIG_IGN);
  return REAL (sigignore) (number);
}

WRAPPER (int, siginterrupt, int number, int interrupt)
{
  if (!is_ours (number))
    return REAL (siginterrupt) (number, interrupt);
  struct sigaction action;
  claimed_sigaction (number, NULL, &action);
  action.sa_flags &= ~SA_RESTART;
  interrupting &= ~SIGNAL_BIT (number);
  if (interrupt)
    interrupting |= SIGNAL_BIT (number);
  else
    action.sa_flags |= SA_RESTART;
  claimed_sigaction (number, &action, NULL);
  return 0;
}

WRAPPER (int, sigaltstack, const stack_t *wanted, stack_t *old)
{
  if (!current_thread || !process_owns_memory ())
    return REAL (sigaltstack) (wanted, old);
  signal_set mask = block_signals ();
  long error = signal_stack_change (current_thread->signal_stack, wanted, old);
  restore_signals (mask);
  if (error)
    *errno_of (CALLER) = (int)-error;
  return error ? -1 : 0;
}
