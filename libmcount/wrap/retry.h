/* For wrappers that wait again when a signal of the runtime's has ended a
   wait.  This is the only place where a wait is resumed: a handler would need
   the number and the arguments of the interrupted call, and the kernel keeps
   neither for it on every CPU.  */

#ifndef LIBMCOUNT_RETRY_H
#define LIBMCOUNT_RETRY_H

#include "libmcount/base/clock.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/handlers.h"
#include "libmcount/signals/resume.h"
#include "libmcount/state/run.h"
#include "libmcount/wrap/wrapper.h"

struct wait
{
  const void *caller;
  int64_t start;
  int *error;
  int error_before;
};

/* The monotonic clock, read through CALLER's libc to spare a system call.  */
int64_t wait_clock (const void *caller);

/* Call before each wait.  */
void note_wait (const void *caller);

/* Only a wait that IS_TIMED, by a relative timeout, pays for the clock.  */
static inline struct wait
begin_wait (const void *caller, bool is_timed)
{
  int *error = errno_of (caller);
  note_wait (caller);
  return (struct wait){ caller, is_timed ? wait_clock (caller) : 0, error,
                        *error };
}

/* Whether RESULT is a failure for which the runtime is to blame.  */
static inline bool
must_go_on (const struct wait *wait, long result)
{
  bool was_cut_short = call_was_cut_short ();
  if (result >= 0 || *wait->error != EINTR)
    return false;
  /* The toggle can wake this thread and then be taken by another.  */
  if (!was_cut_short && (!run.settings.signal || handlers_may_have_run ()))
    return false;
  *wait->error = wait->error_before;
  return true;
}

/* Set *LEFT to what remains of TIMEOUT and return it, or NULL for NULL.  */
static inline struct timespec *
time_left (const struct wait *wait, const struct timespec *timeout,
           struct timespec *left)
{
  if (!timeout)
    return NULL;
  struct timespec past = to_timespec (wait_clock (wait->caller) - wait->start);
  bool borrow = timeout->tv_nsec < past.tv_nsec;
  left->tv_sec = timeout->tv_sec - past.tv_sec - borrow;
  left->tv_nsec = timeout->tv_nsec - past.tv_nsec + borrow * SECOND;
  if (left->tv_sec < 0)
    *left = to_timespec (0);
  return left;
}

/* What remains of COUNT times UNIT nanoseconds.  A COUNT that is not
   positive means no wait or an endless one, and stays as it is.  */
static inline int64_t
units_left (const struct wait *wait, int64_t count, int64_t unit)
{
  if (count <= 0)
    return count;
  return greater (count - (wait_clock (wait->caller) - wait->start) / unit, 0);
}

/* For the mask of a wait, under which two toggles would merge into one.  */
#define WITHOUT_TOGGLE(set)                                                   \
  signals_let_through (set, run.settings.signal, &(sigset_t){ { 0 } })

/* Define NAME, with these PARAMETERS, to call the real one with the arguments
   FIRST and then, as often as it takes, with AGAIN.  The file that uses this
   defines RETRY_USE, which says when its wrappers are bound.  */
#define RETRIED(type, name, parameters, is_timed, first, again)               \
  WRAPPER_FOR (RETRY_USE, type, name, UNPACK parameters)                      \
  {                                                                           \
    struct wait wait = begin_wait (CALLER, is_timed);                         \
    type result = REAL (name) (UNPACK first);                                 \
    while (must_go_on (&wait, result))                                        \
      result = REAL (name) (UNPACK again);                                    \
    return result;                                                            \
  }
#define UNPACK(...) __VA_ARGS__

/* For a timeout that is absolute or counts down, or none.  */
#define REPEATED(type, name, parameters, arguments)                           \
  RETRIED (type, name, parameters, false, arguments, arguments)

#define TIME_LEFT time_left (&wait, timeout, &(struct timespec){ 0 })

typedef const struct timespec *time_limit;

#endif
