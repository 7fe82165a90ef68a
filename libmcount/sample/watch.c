#include "libmcount/sample/watch.h"

#include "libmcount/base/clock.h"
#include "libmcount/sample/proc.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"

/* Looks hit short sleeps by chance, so the charges may stray this far from the
   clocks.  What is owed beyond it was spent waiting for a core.  */
#define LEEWAY (8 * MILLISECOND)

#define NAME_PERIOD (100 * MILLISECOND)

void
watcher_start (struct watcher *watcher)
{
  watcher->epoch++;
}

static void
close_file (const struct watcher *watcher, struct watch *watch)
{
  if (watch->epoch == watcher->epoch && watch->fd >= 0)
    SYSCALL (close, watch->fd);
  watch->fd = -1;
}

/* Open the file for good, since that cannot be done any more once the process
   has changed user; but leave a descriptor free for the other threads.  */
static int
keep_file (const struct thread *thread)
{
  int fd = proc_open (thread->watch->proc_tid, "syscall");
  if (fd < 0 || (uint64_t)fd + 1 < resource_limit (RLIMIT_NOFILE))
    return fd;
  SYSCALL (close, fd);
  return -EMFILE;
}

static enum thread_doing
read_doing (const struct thread *thread, uintptr_t *pc, uintptr_t *sp)
{
  if (thread->watch->fd != -EMFILE)
    return proc_read_doing (thread->watch->fd, pc, sp);
  int fd = proc_open (thread->watch->proc_tid, "syscall");
  enum thread_doing doing = proc_read_doing (fd, pc, sp);
  if (fd >= 0)
    SYSCALL (close, fd);
  return doing;
}

static int64_t
cpu_time_of (const struct thread *thread)
{
  return clock_now (thread_clock (thread->tid, EXACT_CPU_TIME));
}

static void
recognise (const struct watcher *watcher, struct thread *thread)
{
  struct watch *watch = thread->watch;
  unsigned life = LOAD (thread->lives);
  if (watch->life == life && watch->epoch == watcher->epoch)
    return;
  close_file (watcher, watch);
  watch->life = life;
  watch->epoch = watcher->epoch;
  watch->fd = keep_file (thread);
}

static void
refresh_name (struct thread *thread)
{
  char name[GMON_THREAD_NAME_SIZE];
  thread->watch->named = thread->watch->looked;
  if (proc_read_name (thread->watch->proc_tid, name)
      || !LOAD (thread->account->record))
    account_name (&own_store, thread->account, thread->tid, name);
}

static void
pay (struct writer *writer, struct thread *thread, struct charge charge)
{
  if (charge.ns <= 0)
    return;
  thread->watch->owed -= charge.ns;
  charge_time (writer, thread->account, charge);
}

/* A thread whose clock has not moved was there at every period since.  */
static void
pay_rest (struct writer *writer, struct thread *thread, struct place place,
          int64_t ns)
{
  pay (writer, thread,
       (struct charge){ .place = place,
                        .activity = GMON_ACTIVITY_BLOCKED,
                        .ns = ns,
                        .samples
                        = greater (ns * run.settings.hz / SECOND, 1) });
}

static void
pay_unseen (struct writer *writer, struct thread *thread, int64_t ns,
            enum gmon_cause cause)
{
  pay (writer, thread,
       (struct charge){ .place = unsampled_place (writer),
                        .activity = GMON_ACTIVITY_BLOCKED,
                        .cause = cause,
                        .ns = ns });
}

/* Find out what THREAD is doing, and set its resting place if it is blocked.
 */
static enum thread_doing
locate (struct watcher *watcher, struct thread *thread)
{
  struct watch *watch = thread->watch;
  uintptr_t pc, sp;
  enum thread_doing doing = read_doing (thread, &pc, &sp);
  if (doing != DOING_BLOCKED)
    return doing;
  unwind_blocked (&watcher->unwinder, pc, sp, &watcher->stack);
  if (cpu_time_of (thread) != watch->cpu_time)
    return DOING_RUNNING;
  watch->resting = record_stack (&watcher->writer, &watcher->stack, true);
  return DOING_BLOCKED;
}

/* Bring THREAD's clocks up to NOW, and return for how long it was off its
   core.  The result is negative if it is gone.  */
static int64_t
advance (struct thread *thread, int64_t now)
{
  struct watch *watch = thread->watch;
  int64_t cpu_time = cpu_time_of (thread);
  if (cpu_time < 0 || now < watch->looked)
    return -1;
  int64_t used = cpu_time - watch->cpu_time;
  int64_t off = watch->looked ? now - watch->looked - used : 0;
  watch->looked = now;
  watch->cpu_time = cpu_time;
  watch->owed += off;
  if (used)
    watch->resting.frame = 0;
  return greater (off, 0);
}

/* Return whether THREAD is blocked where it was.  */
static bool
look_at (struct watcher *watcher, struct thread *thread,
         const struct round *round)
{
  struct watch *watch = thread->watch;
  struct writer *writer = &watcher->writer;
  struct place before = watch->resting;
  int64_t elapsed = watch->looked ? round->time - watch->looked : 0;
  int64_t off = advance (thread, round->time);
  if (off < 0)
    return true;
  bool has_run = !watch->resting.frame;
  enum thread_doing doing = has_run ? locate (watcher, thread) : DOING_BLOCKED;
  /* Without /proc, a thread whose clock stands still is blocked somewhere.  */
  bool is_calm
      = doing == DOING_UNKNOWN
            ? off >= elapsed
            : doing == DOING_BLOCKED && watch->resting.frame == before.frame;
  /* Looks are far apart while all threads sleep.  A thread that is found
     awake then has only just woken.  */
  int64_t period = SECOND / run.settings.hz;
  if (has_run && before.frame && off > 2 * period
      && (round->is_called || doing != DOING_BLOCKED))
    {
      pay_rest (writer, thread, before, off - period);
      elapsed -= off - period;
    }
  if (!is_calm)
    watcher->last_activity = round->time;
  /* Another thread can rename this one, too, but not in its sleep.  */
  if (watcher->last_activity - watch->named >= NAME_PERIOD
      || !LOAD (thread->account->record)
      || (has_run && doing == DOING_BLOCKED))
    refresh_name (thread);
  if (round->stopped && !before.frame)
    pay_unseen (writer, thread, lesser (round->stopped, watch->owed),
                GMON_CAUSE_STOPPED);
  if (doing == DOING_BLOCKED)
    pay_rest (writer, thread, watch->resting,
              lesser (elapsed, watch->owed + LEEWAY));
  if (watch->owed > LEEWAY && doing == DOING_UNKNOWN)
    pay_unseen (writer, thread, watch->owed, GMON_CAUSE_NO_PROC);
  else if (watch->owed > LEEWAY)
    pay (writer, thread,
         (struct charge){ .place = last_place (writer, thread->account),
                          .activity = GMON_ACTIVITY_RUNNABLE,
                          .ns = watch->owed - LEEWAY });
  return is_calm;
}

void
watch_prepare (struct watcher *watcher)
{
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    if (LOAD (thread->state) == THREAD_RUNNING)
      recognise (watcher, thread);
    else
      close_file (watcher, thread->watch);
}

bool
watch_threads (struct watcher *watcher, const struct round *round)
{
  bool is_calm = true;
  watch_prepare (watcher);
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    if (LOAD (thread->state) == THREAD_RUNNING)
      {
        lock_take (&thread->watch->lock);
        recognise (watcher, thread);
        is_calm &= look_at (watcher, thread, round);
        lock_release (&thread->watch->lock);
      }
  return is_calm;
}

void
watch_pause (void)
{
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    STORE (thread->watch->looked, 0);
}

void
watch_begin (struct thread *thread)
{
  struct watch *watch = thread->watch;
  lock_take (&watch->lock);
  watch->proc_tid = proc_own_id (thread->tid);
  watch->looked = is_recording () ? clock_now (CLOCK_MONOTONIC) : 0;
  watch->cpu_time = cpu_time_of (thread);
  watch->owed = 0;
  watch->resting.frame = 0;
  lock_release (&watch->lock);
}

void
watch_settle (struct thread *thread, struct writer *writer)
{
  struct watch *watch = thread->watch;
  lock_take (&watch->lock);
  struct place place = watch->resting;
  if (place.frame && is_recording ())
    {
      int64_t off = advance (thread, clock_now (CLOCK_MONOTONIC));
      pay_rest (writer, thread, place, lesser (off, watch->owed));
    }
  lock_release (&watch->lock);
}
