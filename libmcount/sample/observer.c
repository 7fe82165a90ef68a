#include "libmcount/sample/observer.h"

#include "libmcount/base/aside.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/sample/proc.h"
#include "libmcount/sample/watch.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/store.h"

#include <linux/futex.h>
#include <sys/prctl.h>

#define PAUSED_PERIOD (10 * MILLISECOND)
#define LONELINESS_PERIOD (100 * MILLISECOND)

enum order
{
  ORDER_NONE,
  ORDER_PREPARE,
  ORDER_REPEAT,
  ORDER_STOP
};

static struct observer
{
  _Alignas(16) char stack[64 << 10];
  struct watcher watcher;
} * observer;

static struct control
{
  struct lock lock; /* Held by whoever gives an order.  */
  int tid;          /* The kernel clears it when the observer ends.  */
  int last_tid;
  int order;
  const long *call;
  long result;
} control;

static void
wait_while (int *word, int value, int64_t ns)
{
  struct timespec timeout = to_timespec (ns);
  SYSCALL (futex, word, FUTEX_WAIT, value, &timeout);
}

static void
set_order (enum order order)
{
  STORE (control.order, order);
  SYSCALL (futex, &control.order, FUTEX_WAKE, 2);
}

/* Return false if the observer is to end.  */
static bool
obey (void)
{
  const long *call = control.call;
  switch (LOAD (control.order))
    {
    case ORDER_NONE:
      return true;
    case ORDER_STOP:
      return false;
    case ORDER_PREPARE:
      watch_threads (&observer->watcher, 0);
      break;
    default:
      control.result = arch_syscall (call[0], call[1], call[2], call[3],
                                     call[4], call[5], 0);
    }
  set_order (ORDER_NONE);
  return true;
}

/* Exit if no other thread is left.  Return whether that can be told.  */
static bool
exit_if_alone (int process_file)
{
  int status;
  enum company company = proc_read_company (process_file, &status);
  if (company == COMPANY_GONE)
    SYSCALL (exit, status);
  return company != COMPANY_UNKNOWN;
}

/* Return false on giving up: an observer that cannot read the clock or /proc
   might keep the process alive for ever.  */
static bool
observe_until_stopped (void)
{
  watcher_start (&observer->watcher);
  int process_file = proc_open (0, "stat");
  int64_t period = SECOND / run.settings.hz;
  int64_t last_round = clock_now (CLOCK_MONOTONIC), last_check = last_round;
  int64_t due = last_round;
  while (obey ())
    {
      int64_t now = clock_now (CLOCK_MONOTONIC);
      if (now < 0 || last_round < 0)
        return false;
      if (now >= due)
        {
          int64_t busy = -clock_now (CLOCK_THREAD_CPUTIME_ID);
          watch_threads (&observer->watcher, now - last_round);
          busy += clock_now (CLOCK_THREAD_CPUTIME_ID);
          last_round = now;
          /* With many threads the rate drops, to keep to half a core.  */
          due = greater (due + (is_recording () ? period : PAUSED_PERIOD),
                         now + 2 * busy);
        }
      if (now - last_check >= LONELINESS_PERIOD)
        {
          last_check = now;
          if (!exit_if_alone (process_file))
            return false;
        }
      int64_t left = due - clock_now (CLOCK_MONOTONIC);
      wait_while (&control.order, ORDER_NONE,
                  lesser (greater (left, 1), LONELINESS_PERIOD));
    }
  return true;
}

static void
observe (void *unused)
{
  (void)unused;
  SYSCALL (prctl, PR_SET_NAME, "gmon-observer");
  if (!leave_descriptors () || !observe_until_stopped ())
    NOTE ("blocked time is missing: the thread that observes it could not "
          "read /proc or the clock");
}

void
observer_start (void)
{
  if (run.settings.clock != GMON_CLOCK_WALL || !run.settings.hz
      || !own_store.header)
    return;
  lock_take (&control.lock);
  if (!observer)
    observer = pages_map (sizeof *observer);
  if (observer && !LOAD (control.tid))
    {
      observer->watcher.writer.store = &own_store;
      control.order = ORDER_NONE;
      control.last_tid = start_aside (
          observe, observer->stack + sizeof observer->stack, &control.tid);
    }
  if (control.last_tid > 0)
    ATOMIC_OR (process_record->sources, GMON_SOURCE_OBSERVER);
  else
    NOTE ("blocked time is missing: no thread could be started to observe it");
  lock_release (&control.lock);
}

static void
stop (void)
{
  set_order (ORDER_STOP);
  for (int tid; (tid = LOAD (control.tid));)
    wait_while (&control.tid, tid, MILLISECOND);
  /* The process counts as threaded until the kernel has reaped it.  */
  for (int i = 0; i < 1000; i++)
    if (!SYSCALL (tgkill, process_id (), control.last_tid, 0))
      wait_while (&control.tid, 0, MILLISECOND / 10);
    else
      break;
}

bool
observer_stop (void)
{
  lock_take (&control.lock);
  bool running = LOAD (control.tid);
  if (running)
    stop ();
  lock_release (&control.lock);
  return running;
}

static void
give_order (enum order order, const long *call)
{
  lock_take (&control.lock);
  control.call = call;
  control.result = 0;
  set_order (order);
  while (LOAD (control.tid) && LOAD (control.order) == (int)order)
    wait_while (&control.order, order, MILLISECOND);
  if (control.result < 0)
    {
      stop ();
      NOTE ("blocked time is missing from when the program changed its"
            " privileges");
    }
  lock_release (&control.lock);
}

void
observer_repeat (const long call[6])
{
  give_order (ORDER_REPEAT, call);
}

void
observer_prepare (void)
{
  give_order (ORDER_PREPARE, NULL);
}

void
observer_forget_parent (void)
{
  control = (struct control){ 0 };
  if (observer)
    writer_start (&observer->watcher.writer, &own_store);
}
