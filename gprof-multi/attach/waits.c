#include "gprof-multi/attach/waits.h"

#include "gprof-multi/attach/events.h"
#include "libmcount/base/clock.h"

#include <unistd.h>

/* Looks hit short sleeps by chance, so the charges may stray this far from the
   clocks.  */
#define LEEWAY (8 * MILLISECOND)

/* Without a descriptor to spare, each look opens the file anew.  */
static int
keep_open (int tid, const char *name)
{
  int fd = procfs_open (tid, name);
  if (fd < 0 || descriptor_is_spare (2 * fd))
    return fd;
  close (fd);
  return -1;
}

void
waits_start (struct task *task, int64_t since, bool is_new)
{
  struct wait_watch *watch = &task->watch;
  *watch = (struct wait_watch){ .times_fd = keep_open (task->tid, "schedstat"),
                                .doing_fd = keep_open (task->tid, "syscall"),
                                .looked = since };
  if (!is_new)
    procfs_times (task->tid, watch->times_fd, &watch->times);
}

void
waits_stop (struct task *task)
{
  if (task->watch.times_fd >= 0)
    close (task->watch.times_fd);
  if (task->watch.doing_fd >= 0)
    close (task->watch.doing_fd);
}

/* Set TASK's resting place, if it is blocked and stays so during the walk.  */
static enum task_doing
locate (struct task *task, struct walker *walker)
{
  struct wait_watch *watch = &task->watch;
  struct target *target = task->target;
  struct blockage blockage, again;
  struct task_times times;
  enum task_doing doing = procfs_doing (task->tid, watch->doing_fd, &blockage);
  struct writer *writer
      = doing == TASK_IS_BLOCKED ? target_writer (target) : NULL;
  if (!writer)
    return doing == TASK_HIDDEN ? TASK_HIDDEN : TASK_RUNS;
  space_walk_blocked (&target->space, walker, task->tid, &blockage);
  /* A thread's clock moves only at a tick, or when it stops running.  */
  if (procfs_doing (task->tid, watch->doing_fd, &again) != TASK_IS_BLOCKED
      || !procfs_times (task->tid, watch->times_fd, &times)
      || times.running != watch->times.running)
    return TASK_RUNS;
  watch->resting = task_record_stack (task, &walker->stack, 0);
  watch->system_call = blockage.system_call;
  return TASK_IS_BLOCKED;
}

static void
charge_blocked (struct task *task, struct place place, int64_t ns)
{
  struct wait_watch *watch = &task->watch;
  bool is_in_call = place.frame && watch->system_call >= 0;
  if (ns <= 0)
    return;
  watch->owed -= ns;
  task_charge (task, (struct charge){
                         .place = place,
                         .activity = GMON_ACTIVITY_BLOCKED,
                         .cause = is_in_call    ? GMON_CAUSE_SYSTEM_CALL
                                  : place.frame ? GMON_CAUSE_UNKNOWN
                                                : GMON_CAUSE_NO_PROC,
                         .system_call = is_in_call ? watch->system_call : 0,
                         .samples = place.frame != 0,
                         .ns = ns });
}

bool
waits_look (struct task *task, struct walker *walker)
{
  struct wait_watch *watch = &task->watch;
  struct task_times times;
  if (!procfs_times (task->tid, watch->times_fd, &times))
    return true;
  int64_t now = clock_now (CLOCK_BOOTTIME);
  int64_t elapsed = now - EXCHANGE (watch->looked, now);
  int64_t ran = times.running - watch->times.running;
  int64_t queued = times.waiting - watch->times.waiting;
  watch->times = times;
  if (ran || queued)
    watch->resting.frame = 0;
  if (task->target->is_paused)
    return true;
  watch->owed += elapsed - ran - queued;
  if (queued > 0)
    task_charge (task, (struct charge){ .place = task->account.last.frame
                                                     ? task->account.last
                                                     : NO_PLACE,
                                        .activity = GMON_ACTIVITY_RUNNABLE,
                                        .ns = queued });

  /* It may have woken without having got a core yet.  That shows in the next
     look's times, and what is then owed makes up for it.  */
  enum task_doing doing
      = watch->resting.frame ? TASK_IS_BLOCKED : locate (task, walker);
  if (doing == TASK_IS_BLOCKED)
    charge_blocked (task, watch->resting,
                    greater (lesser (elapsed, watch->owed + LEEWAY),
                             watch->owed - LEEWAY));
  if (doing != TASK_HIDDEN || ran || watch->owed <= LEEWAY)
    return true;
  charge_blocked (task, NO_PLACE, watch->owed);
  return false;
}
