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
#include "libmcount/store/switch.h"

#include <linux/futex.h>
#include <sys/prctl.h>

/* While every thread stays blocked where it is, the time between two looks
   grows to this share of the time that they have been so, up to LONG_DOZE.
   Where looking at all threads takes long, it goes on growing until that is
   one part in IDLE_SHARE of a core, or up to a second.  */
#define DOZE_SHARE 8
#define LONG_DOZE (125 * MILLISECOND)
#define IDLE_SHARE 2000

#define PAUSED_PERIOD (250 * MILLISECOND)
#define LONELINESS_PERIOD (100 * MILLISECOND)

/* A shorter delay is taken for a wait for a core.  */
#define SHORTEST_STOP (20 * MILLISECOND)

enum order
{
  ORDER_NONE,
  ORDER_LOOK,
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
  bool is_dozing;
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

static bool
replace_order (int expected, enum order order)
{
  return __atomic_compare_exchange_n (&control.order, &expected, order, false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

/* Carry out the order, and return it.  */
static enum order
obey (void)
{
  enum order order = LOAD (control.order);
  const long *call = control.call;
  switch (order)
    {
    case ORDER_LOOK:
      replace_order (ORDER_LOOK, ORDER_NONE);
      return order;
    case ORDER_NONE:
    case ORDER_STOP:
      return order;
    case ORDER_PREPARE:
      watch_prepare (&observer->watcher);
      break;
    default:
      control.result = arch_syscall (call[0], call[1], call[2], call[3],
                                     call[4], call[5], 0);
    }
  set_order (ORDER_NONE);
  return order;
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

/* When the observer looks.  Times are on the monotonic clock.  */
struct schedule
{
  int64_t due;
  int64_t calm_since;
  long switches; /* How often it should have left its core of its own will.  */
  bool was_recording;
};

/* A stop by a signal or a freezer holds up the observer too.  Unlike a wait
   for a core, the kernel counts it as a voluntary context switch.  */
static int64_t
time_stopped (struct schedule *schedule, int64_t now)
{
  struct rusage usage = { 0 };
  SYSCALL (getrusage, RUSAGE_THREAD, &usage);
  bool has_extra = usage.ru_nvcsw > schedule->switches;
  schedule->switches = usage.ru_nvcsw;
  return has_extra && now - schedule->due >= SHORTEST_STOP
             ? now - schedule->due
             : 0;
}

/* Look at the threads, and decide when to do so again.  */
static void
make_round (struct schedule *schedule, int64_t now, bool is_called)
{
  follow_switch ();
  bool records = is_recording ();
  struct round round = { now, time_stopped (schedule, now), is_called };
  int64_t busy = -clock_now (CLOCK_THREAD_CPUTIME_ID);
  if (!(records || schedule->was_recording)
      || !watch_threads (&observer->watcher, &round))
    schedule->calm_since = now;
  busy += clock_now (CLOCK_THREAD_CPUTIME_ID);
  if (!records && schedule->was_recording)
    watch_pause ();
  schedule->was_recording = records;

  int64_t period = SECOND / run.settings.hz;
  int64_t doze
      = lesser ((now - schedule->calm_since) / DOZE_SHARE,
                lesser (greater (IDLE_SHARE * busy, LONG_DOZE), SECOND));
  /* The clock's low bits keep the looks from locking onto a loop.  */
  doze -= doze / 4096 * (now % 1021);
  STORE (control.is_dozing, records && doze > 2 * period);
  /* With many threads the rate drops, to keep to half a core.  */
  schedule->due = records ? greater (lesser (schedule->due, now) + period,
                                     now + greater (2 * busy, doze))
                          : now + PAUSED_PERIOD;
}

/* Return false on giving up: an observer that cannot read the clock or /proc
   might keep the process alive for ever.  */
static bool
observe_until_stopped (void)
{
  watcher_start (&observer->watcher);
  int process_file = proc_open (0, "stat");
  int64_t last_check = clock_now (CLOCK_MONOTONIC);
  struct schedule schedule = { last_check, last_check, 0, false };
  for (enum order order; (order = obey ()) != ORDER_STOP;)
    {
      int64_t now = clock_now (CLOCK_MONOTONIC);
      if (now < 0 || process_file < 0)
        return false;
      if (now >= schedule.due || order == ORDER_LOOK)
        make_round (&schedule, now, order == ORDER_LOOK);
      if (now - last_check >= LONELINESS_PERIOD)
        {
          last_check = now;
          if (!exit_if_alone (process_file))
            return false;
        }
      int64_t left = schedule.due - clock_now (CLOCK_MONOTONIC);
      if (left > 0)
        {
          schedule.switches++;
          wait_while (&control.order, ORDER_NONE, left);
        }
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
          "read the clock or /proc, which may be of another PID namespace");
}

static bool
is_wanted (void)
{
  return run.settings.clock == GMON_CLOCK_WALL && run.settings.hz
         && own_store.header;
}

void
observer_start (void)
{
  if (!is_wanted ())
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
observer_look_now (void)
{
  if (LOAD (control.tid) && replace_order (ORDER_NONE, ORDER_LOOK))
    SYSCALL (futex, &control.order, FUTEX_WAKE, 2);
}

void
observer_rouse (void)
{
  if (LOAD (control.is_dozing) && EXCHANGE (control.is_dozing, false))
    observer_look_now ();
}

void
observer_begin_thread (struct thread *thread)
{
  if (!is_wanted ())
    return;
  watch_begin (thread);
  observer_rouse ();
}

void
observer_settle (struct thread *thread)
{
  if (LOAD (control.tid))
    watch_settle (thread, current_thread->writer);
}

void
observer_forget_parent (void)
{
  control = (struct control){ 0 };
  if (observer)
    writer_start (&observer->watcher.writer, &own_store);
}
