#include "gprof-multi/attach/clocks.h"

#include "libmcount/base/clock.h"

#include <ctype.h>
#include <stdio.h>

/* The clock of a running thread is brought up to date only at a tick.  */
#define CLOCK_LAG (4 * MILLISECOND)

/* A surplus is spread over about so much time, so that no one function pays
   for it.  */
#define REPAYMENT_TIME (50 * MILLISECOND)

bool
has_tickless_cpus (void)
{
  FILE *list = fopen ("/sys/devices/system/cpu/nohz_full", "re");
  if (!list)
    return false;
  bool has_any = isdigit (getc (list));
  fclose (list);
  return has_any;
}

static int64_t
running_time (const struct task *task)
{
  struct task_times times;
  return procfs_times (task->tid, task->watch.times_fd, &times) ? times.running
                                                                : -1;
}

void
clocks_start_task (struct task *task)
{
  struct task_status status;
  task->explained = greater (running_time (task), 0);
  if (procfs_status (task->tid, &status))
    task->faults = status.faults;
}

void
clocks_start_target (struct target *target)
{
  target->explained = greater (process_cpu_time (target->pid), 0);
}

int64_t
clocks_weigh (struct task *task, int64_t period)
{
  int64_t share = task->surplus / greater (REPAYMENT_TIME / period, 1);
  int64_t repaid = lesser (share, period / 2);
  task->surplus -= repaid;
  return period - repaid;
}

void
clocks_charge (struct task *task, struct charge charge)
{
  task->explained += charge.ns;
  task->target->explained += charge.ns;
  task_charge (task, charge);
}

void
clocks_read (struct target *target)
{
  target->reading = process_cpu_time (target->pid);
  for (size_t i = 0; i < target->tasks.count; i++)
    target->tasks.items[i]->reading = running_time (target->tasks.items[i]);
}

static int64_t
settle_task (struct task *task, const struct settlement *how)
{
  int64_t owed = task->reading - task->explained;
  /* A kernel that keeps no such statistics says 0.  */
  if (task->reading <= 0)
    return 0;
  task->surplus = how->clocks_lag ? 0 : greater (-owed - CLOCK_LAG, 0);
  if (owed <= how->slack)
    return 0;
  struct charge charge = { .place = NO_PLACE, .ns = owed - how->slack / 2 };
  charge.cause = !task->has_events        ? GMON_CAUSE_NO_SOURCE
                 : how->samples_were_lost ? GMON_CAUSE_LOST
                 : how->kernel_is_hidden  ? GMON_CAUSE_KERNEL
                                          : GMON_CAUSE_WITHHELD;
  if (charge.cause == GMON_CAUSE_KERNEL)
    charge.activity = GMON_ACTIVITY_KERNEL;
  clocks_charge (task, charge);
  return charge.ns;
}

void
clocks_charge_ended (struct target *target, int64_t ns,
                     const struct settlement *how)
{
  target->explained += ns;
  target_charge (
      target, (const char[GMON_THREAD_NAME_SIZE]){ "<ended threads>" },
      (struct charge){ .place = NO_PLACE,
                       .cause = how->samples_were_lost ? GMON_CAUSE_LOST
                                                       : GMON_CAUSE_END,
                       .ns = ns });
}

int64_t
clocks_settle (struct target *target, const struct settlement *how)
{
  int64_t charged = 0, still_owed = 0;
  for (size_t i = 0; i < target->tasks.count; i++)
    {
      struct task *task = target->tasks.items[i];
      charged += settle_task (task, how);
      if (task->reading >= 0)
        still_owed += greater (task->reading - task->explained, 0);
    }
  int64_t rest = target->reading - target->explained - still_owed;
  if (target->reading < 0 || rest <= how->slack)
    return charged;
  clocks_charge_ended (target, rest, how);
  return charged + rest;
}

bool
clocks_show_faults (struct task *task, uint64_t round)
{
  struct task_status status;
  if (EXCHANGE (task->faults_round, round) != round
      && procfs_status (task->tid, &status))
    task->has_faulted
        = EXCHANGE (task->faults, status.faults) != status.faults;
  return task->has_faulted;
}
