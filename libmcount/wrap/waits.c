/* Waits for signals, which must neither take one of the runtime's nor end
   because of it.  */

#include "libmcount/sample/sampler.h"
#include "libmcount/signals/masks.h"
#include "libmcount/wrap/retry.h"

/* A thread that is reading the descriptor would take the toggle unseen.  */
WRAPPER_FOR (WRAP_FOR_TOGGLE, int, signalfd, int fd, const sigset_t *set,
             int flags)
{
  return REAL (signalfd) (fd, WITHOUT_TOGGLE (set), flags);
}

WRAPPER (int, sigsuspend, const sigset_t *set)
{
  signal_set blocked = masks_make_real ();
  /* Handlers run under this mask, and may do all of the program's work.  */
  sigset_t copy = { { 0 } };
  set = signals_let_through (WITHOUT_TOGGLE (set), SAMPLE_SIGNAL, &copy);
  struct wait wait = begin_wait (CALLER, false);
  int result = REAL (sigsuspend) (set);
  while (must_go_on (&wait, result))
    result = REAL (sigsuspend) (set);
  masks_pretend_again (blocked);
  return result;
}

/* A wait for a claimed signal can take a sample or a toggle by chance.  */
static int
wait_for_theirs (__typeof__ (sigtimedwait) *real, const sigset_t *set,
                 siginfo_t *info, const struct timespec *timeout,
                 const void *caller)
{
  siginfo_t own_info;
  struct timespec left;
  if (!info)
    info = &own_info;
  signals_expect (*set_of (set));
  struct wait wait = begin_wait (caller, timeout);
  int number = real (set, info, timeout);
  while (number > 0 ? signals_take_waited (info) : must_go_on (&wait, number))
    number = real (set, info, time_left (&wait, timeout, &left));
  if (masks_concerned (NULL))
    masks_change (SIG_BLOCK, 0);
  return number;
}

WRAPPER (int, sigtimedwait, const sigset_t *set, siginfo_t *info,
         const struct timespec *timeout)
{
  return *set_of (set) & claimed_signals || run.settings.signal
             ? wait_for_theirs (REAL (sigtimedwait), set, info, timeout,
                                CALLER)
             : REAL (sigtimedwait) (set, info, timeout);
}

WRAPPER (int, sigwaitinfo, const sigset_t *set, siginfo_t *info)
{
  return *set_of (set) & claimed_signals || run.settings.signal
             ? wait_for_theirs (REAL (sigtimedwait), set, info, NULL, CALLER)
             : REAL (sigwaitinfo) (set, info);
}

WRAPPER (int, sigwait, const sigset_t *set, int *number)
{
  if (!(*set_of (set) & claimed_signals))
    return REAL (sigwait) (set, number);
  int result;
  do
    result = wait_for_theirs (REAL (sigtimedwait), set, NULL, NULL, CALLER);
  while (result < 0 && *errno_of (CALLER) == EINTR);
  if (result < 0)
    return *errno_of (CALLER);
  *number = result;
  return 0;
}
