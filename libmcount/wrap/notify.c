/* Seeing the threads that libc starts for SIGEV_THREAD.  Their argument is
   the program's, so each notification function gets an entry of its own.  */

#include "libmcount/base/bytes.h"
#include "libmcount/life/process.h"
#include "libmcount/wrap/wrapper.h"

#include <mqueue.h>
#include <time.h>

typedef void notification (union sigval);

static notification *functions[8];

static void
notify (notification *function, union sigval value, const void *caller)
{
  struct thread *thread = thread_self ();
  if (thread)
    {
      thread->start.routine = (void *)function;
      thread->outer_caller = (uintptr_t)caller;
    }
  function (value);
  thread_end ();
}

#define ENTRY(number)                                                         \
  static void entry_##number (union sigval value)                             \
  {                                                                           \
    notify (functions[number], value, CALLER);                                \
  }

ENTRY (0)
ENTRY (1)
ENTRY (2)
ENTRY (3)
ENTRY (4)
ENTRY (5)
ENTRY (6)
ENTRY (7)

static notification *const entries[COUNT_OF (functions)] = {
  entry_0, entry_1, entry_2, entry_3, entry_4, entry_5, entry_6, entry_7
};

/* EVENT, or *COPY with an entry of ours in it.  */
static const struct sigevent *
redirect (const struct sigevent *event, struct sigevent *copy)
{
  if (!event || event->sigev_notify != SIGEV_THREAD)
    return event;
  size_t slot = claim_slot ((void **)functions, COUNT_OF (functions),
                            event->sigev_notify_function);
  if (slot == COUNT_OF (functions))
    return event;
  *copy = *event;
  copy->sigev_notify_function = entries[slot];
  return copy;
}

WRAPPER (int, timer_create, clockid_t clock, const struct sigevent *event,
         timer_t *timer)
{
  struct sigevent copy;
  return REAL (timer_create) (clock, redirect (event, &copy), timer);
}

WRAPPER (int, mq_notify, mqd_t queue, const struct sigevent *event)
{
  struct sigevent copy;
  return REAL (mq_notify) (queue, redirect (event, &copy));
}
