/* Waits for signals, which must neither take one of the runtime's nor end
   because of it.  */

#include "libmcount/life/process.h"
#include "libmcount/signals/masks.h"
#include "libmcount/wrap/retry.h"

WRAPPER (int, signalfd, int fd, const sigset_t *set, int flags)
{
  /* A thread that is reading the descriptor would take the toggle unseen.  */
  if (set && process_owns_memory ())
    signals_expect (*set_of (set) & ~only_signal (run.settings.signal));
  return REAL (signalfd) (fd, WITHOUT_TOGGLE (set), flags);
}

WRAPPER (int, sigsuspend, const sigset_t *set)
{
  signal_set blocked = masks_make_real ();
  /* Handlers run under this mask, and may do all of the program's work.  */
  sigset_t copy = { { 0 } };
  set = signals_let_through (WITHOUT_TOGGLE (set), sample_signal, &copy);
  struct wait wait = begin_wait (CALLER, false);
  int result = REAL (sigsuspend) (wait_under (set));
  while (must_go_on (&wait, result))
    result = REAL (sigsuspend) (wait_under (set));
  masks_pretend_again (blocked);
  return result;
}

/* Note that the program waits for SET.  Return whether a signal of the
   runtime's can end that wait.  */
static bool
meets_ours (const sigset_t *set)
{
  if (!set)
    return false;
  signals_expect (*set_of (set));
  return claimed_signals;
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
  return meets_ours (set) ? wait_for_theirs (REAL (sigtimedwait), set, info,
                                             timeout, CALLER)
                          : REAL (sigtimedwait) (set, info, timeout);
}

WRAPPER (int, sigwaitinfo, const sigset_t *set, siginfo_t *info)
{
  return meets_ours (set)
             ? wait_for_theirs (REAL (sigtimedwait), set, info, NULL, CALLER)
             : REAL (sigwaitinfo) (set, info);
}

WRAPPER (int, sigwait, const sigset_t *set, int *number)
{
  if (!meets_ours (set))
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
