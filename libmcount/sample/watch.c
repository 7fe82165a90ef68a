#include "libmcount/sample/watch.h"

#include "libmcount/base/clock.h"
#include "libmcount/sample/proc.h"
#include "libmcount/state/process.h"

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
  int fd = proc_open (thread->tid, "syscall");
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
  int fd = proc_open (thread->tid, "syscall");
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
  *watch = (struct watch){ .life = life,
                           .epoch = watcher->epoch,
                           .fd = keep_file (thread),
                           .cpu_time = cpu_time_of (thread),
                           .name_age = NAME_PERIOD };
}

static void
charge_owed (struct watcher *watcher, struct thread *thread,
             struct place place, enum gmon_activity activity, int64_t ns)
{
  struct watch *watch = thread->watch;
  char name[GMON_THREAD_NAME_SIZE];
  if (ns <= 0)
    return;
  /* A thread tends to be named just after it starts.  */
  if (watch->name_age >= NAME_PERIOD || !LOAD (thread->account->record))
    {
      watch->name_age
          = LOAD (thread->account->record) ? 0 : NAME_PERIOD * 9 / 10;
      if (proc_read_name (thread->tid, name)
          || !LOAD (thread->account->record))
        account_name (&own_store, thread->account, thread->tid, name);
    }
  watch->owed -= ns;
  charge (&watcher->writer, thread->account, place, activity, ns,
          activity == GMON_ACTIVITY_BLOCKED
              && place.walk_end != GMON_WALK_NOT_TAKEN);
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

static void
look_at (struct watcher *watcher, struct thread *thread, int64_t elapsed)
{
  struct watch *watch = thread->watch;
  struct writer *writer = &watcher->writer;
  int64_t cpu_time = cpu_time_of (thread);
  int64_t used = cpu_time - watch->cpu_time;
  if (cpu_time < 0)
    return;
  watch->cpu_time = cpu_time;
  if (used)
    watch->resting.frame = 0;
  if (!is_recording ())
    return;
  watch->owed += elapsed - used;
  watch->name_age += elapsed;

  enum thread_doing doing
      = watch->resting.frame ? DOING_BLOCKED : locate (watcher, thread);
  if (doing == DOING_BLOCKED)
    charge_owed (watcher, thread, watch->resting, GMON_ACTIVITY_BLOCKED,
                 lesser (elapsed, watch->owed + LEEWAY));
  if (watch->owed <= LEEWAY)
    return;
  if (doing == DOING_UNKNOWN)
    charge_owed (watcher, thread, unsampled_place (writer),
                 GMON_ACTIVITY_BLOCKED, watch->owed);
  else
    charge_owed (watcher, thread, last_place (writer, thread->account),
                 GMON_ACTIVITY_RUNNABLE, watch->owed - LEEWAY);
}

void
watch_threads (struct watcher *watcher, int64_t elapsed)
{
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    if (LOAD (thread->state) != THREAD_RUNNING)
      close_file (watcher, thread->watch);
    else
      {
        recognise (watcher, thread);
        if (elapsed)
          look_at (watcher, thread, elapsed);
      }
}
