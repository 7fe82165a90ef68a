/* Sleeps and polls, which no signal of the runtime's may end.  */

#include "libmcount/sample/observer.h"
#include "libmcount/signals/masks.h"
#include "libmcount/wrap/retry.h"

#define RETRY_USE WRAP_DEFAULT_VERSION
#define MS_LEFT ((int)units_left (&wait, ms, MILLISECOND))
#define MASK wait_under (WITHOUT_TOGGLE (mask))

typedef const sigset_t *wait_mask;

BIND (clock_gettime, NULL, WRAP_NEVER);

int64_t
wait_clock (const void *caller)
{
  /* A sandbox that has ended all sampling may punish the vDSO's fallback.  */
  if (LOAD (surroundings.traps_time_stamps) || !claimed_signals)
    return clock_now (CLOCK_MONOTONIC);
  __typeof__ (clock_gettime) *read_clock
      = wrapper_real (&wrapper_clock_gettime, caller);
  struct timespec now = { 0, 0 };
  read_clock (CLOCK_MONOTONIC, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

void
note_wait (const void *caller)
{
  struct thread *thread = current_thread;
  uintptr_t place = (uintptr_t)caller ^ (uintptr_t)__builtin_frame_address (0);
  call_was_cut_short ();
  /* An idle loop that comes back to the same wait lets the observer doze.  */
  if (thread && thread->last_wait != place)
    {
      thread->last_wait = place;
      observer_rouse ();
    }
}

/* clang-format off */
REPEATED (int, pause, (void), ())
REPEATED (int, select,
          (int count, void *in, void *out, void *odd, void *timeout),
          (count, in, out, odd, timeout))
REPEATED (int, sem_timedwait, (void *semaphore, time_limit end),
          (semaphore, end))
REPEATED (int, sem_clockwait,
          (void *semaphore, clockid_t clock, time_limit end),
          (semaphore, clock, end))

RETRIED (int, usleep, (unsigned us), true,
         (us), ((unsigned)units_left (&wait, us, MILLISECOND / 1000)))
RETRIED (int, poll, (void *fds, size_t count, int ms), ms > 0,
         (fds, count, ms), (fds, count, MS_LEFT))
RETRIED (int, __poll_chk, (void *fds, size_t count, int ms, size_t size),
         ms > 0, (fds, count, ms, size), (fds, count, MS_LEFT, size))
RETRIED (int, ppoll,
         (void *fds, size_t count, time_limit timeout, wait_mask mask),
         timeout,
         (fds, count, timeout, MASK), (fds, count, TIME_LEFT, MASK))
RETRIED (int, __ppoll_chk,
         (void *fds, size_t count, time_limit timeout, wait_mask mask,
          size_t size),
         timeout,
         (fds, count, timeout, MASK, size),
         (fds, count, TIME_LEFT, MASK, size))
RETRIED (int, pselect,
         (int count, void *in, void *out, void *odd, time_limit timeout,
          wait_mask mask),
         timeout,
         (count, in, out, odd, timeout, MASK),
         (count, in, out, odd, TIME_LEFT, MASK))
RETRIED (int, epoll_wait, (int fd, void *events, int count, int ms), ms > 0,
         (fd, events, count, ms), (fd, events, count, MS_LEFT))
RETRIED (int, epoll_pwait,
         (int fd, void *events, int count, int ms, wait_mask mask),
         ms > 0,
         (fd, events, count, ms, MASK), (fd, events, count, MS_LEFT, MASK))
RETRIED (int, epoll_pwait2,
         (int fd, void *events, int count, time_limit timeout, wait_mask mask),
         timeout,
         (fd, events, count, timeout, MASK),
         (fd, events, count, TIME_LEFT, MASK))
/* clang-format on */

/* The kernel says what is left of these sleeps.  The program's REST may be its
   TIME, and changes only when a signal of its own ends the sleep.  */

WRAPPER (int, nanosleep, time_limit time, struct timespec *rest)
{
  struct wait wait = begin_wait (CALLER, false);
  struct timespec left;
  int result = REAL (nanosleep) (time, &left);
  while (must_go_on (&wait, result))
    result = REAL (nanosleep) (&left, &left);
  if (result && *wait.error == EINTR && rest)
    *rest = left;
  return result;
}

WRAPPER (int, clock_nanosleep, clockid_t clock, int flags, time_limit time,
         struct timespec *rest)
{
  bool is_relative = !(flags & TIMER_ABSTIME);
  struct timespec left;
  note_wait (CALLER);
  int error = REAL (clock_nanosleep) (clock, flags, time, &left);
  while (call_was_cut_short () && error == EINTR)
    error = REAL (clock_nanosleep) (clock, flags, is_relative ? &left : time,
                                    &left);
  if (error == EINTR && is_relative && rest)
    *rest = left;
  return error;
}

WRAPPER (int, thrd_sleep, time_limit time, struct timespec *rest)
{
  const int interrupted = -1;
  struct timespec left;
  note_wait (CALLER);
  int result = REAL (thrd_sleep) (time, &left);
  while (call_was_cut_short () && result == interrupted)
    result = REAL (thrd_sleep) (&left, &left);
  if (result == interrupted && rest)
    *rest = left;
  return result;
}

/* It gives whole seconds, so nanosleep has to do the rest.  */
WRAPPER (unsigned, sleep, unsigned seconds)
{
  struct wait wait = begin_wait (CALLER, true);
  struct timespec timeout = { seconds, 0 }, left;
  unsigned unslept = REAL (sleep) (seconds);
  for (int result = -1; must_go_on (&wait, result);)
    {
      result = REAL (nanosleep) (time_left (&wait, &timeout, &left), &left);
      unslept = result ? (unsigned)left.tv_sec : 0;
    }
  return unslept;
}
