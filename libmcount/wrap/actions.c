/* Every way in which a program sets a signal's action or its signal stack.  */

#include "libmcount/wrap/actions.h"

#include "libmcount/life/process.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/handlers.h"
#include "libmcount/signals/stack.h"
#include "libmcount/state/thread.h"
#include "libmcount/wrap/wrapper.h"

typedef __typeof__ (sigaction) *real_sigaction;

/* The signals for which siginterrupt has turned restarting off.  */
static signal_set interrupting;

static int
change_action (real_sigaction real, int number, const struct sigaction *action,
               struct sigaction *old)
{
  if (!process_owns_memory ())
    return handlers_change_in_child (real, number, action, old);
  if (action && action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN)
    signals_will_handle (number);
  return handlers_change (real, number, action, old);
}

WRAPPER (int, sigaction, int number, const struct sigaction *action,
         struct sigaction *old)
{
  return change_action (REAL (sigaction), number, action, old);
}

ALIAS (__sigaction, sigaction);

/* libc's own functions say what is wrong with other arguments.  */
static bool
is_valid (int number, sighandler_t handler)
{
  return number > 0 && number < NSIG && handler != SIG_ERR;
}

static sighandler_t
set_handler (real_sigaction real, int number, sighandler_t handler, int flags,
             signal_set mask)
{
  struct sigaction action = { .sa_handler = handler, .sa_flags = flags }, old;
  *set_of (&action.sa_mask) = mask;
  return change_action (real, number, &action, &old) ? SIG_ERR
                                                     : old.sa_handler;
}

WRAPPER (sighandler_t, signal, int number, sighandler_t handler)
{
  if (!is_valid (number, handler))
    return REAL (signal) (number, handler);
  return set_handler (REAL (sigaction), number, handler,
                      interrupting & SIGNAL_BIT (number) ? 0 : SA_RESTART,
                      SIGNAL_BIT (number));
}

ALIAS (bsd_signal, signal);
ALIAS (ssignal, signal);

WRAPPER (sighandler_t, sysv_signal, int number, sighandler_t handler)
{
  if (!is_valid (number, handler))
    return REAL (sysv_signal) (number, handler);
  return set_handler (REAL (sigaction), number, handler,
                      (int)(SA_RESETHAND | SA_NODEFER), 0);
}

ALIAS (__sysv_signal, sysv_signal);

WRAPPER (sighandler_t, sigset, int number, sighandler_t handler)
{
  if (!is_valid (number, handler) || !process_owns_memory ())
    return REAL (sigset) (number, handler);
  struct sigaction action = { .sa_handler = handler }, old;
  if (change_action (REAL (sigaction), number,
                     handler == SIG_HOLD ? NULL : &action, &old))
    return SIG_ERR;
  signal_set before = masks_change (
      handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, SIGNAL_BIT (number));
  return before & SIGNAL_BIT (number) ? SIG_HOLD : old.sa_handler;
}

WRAPPER (int, sigignore, int number)
{
  return change_action (REAL (sigaction), number,
                        &(struct sigaction){ .sa_handler = SIG_IGN }, NULL);
}

WRAPPER (int, siginterrupt, int number, int interrupt)
{
  struct sigaction action;
  if (change_action (REAL (sigaction), number, NULL, &action))
    return -1;
  action.sa_flags &= ~SA_RESTART;
  interrupting &= ~SIGNAL_BIT (number);
  if (interrupt)
    interrupting |= SIGNAL_BIT (number);
  else
    action.sa_flags |= SA_RESTART;
  return change_action (REAL (sigaction), number, &action, NULL);
}

bool
has_our_signal_stack (void)
{
  return current_thread && claimed_signals && process_owns_memory ();
}

int
change_signal_stack (const stack_t *wanted, stack_t *old, const void *caller)
{
  signal_set mask = change_signal_mask (SIG_BLOCK, ~(signal_set)0);
  long error = signal_stack_change (current_thread->signal_stack, wanted, old);
  restore_signals (mask);
  if (error)
    *errno_of (caller) = (int)-error;
  return error ? -1 : 0;
}

WRAPPER (int, sigaltstack, const stack_t *wanted, stack_t *old)
{
  return has_our_signal_stack () ? change_signal_stack (wanted, old, CALLER)
                                 : REAL (sigaltstack) (wanted, old);
}
