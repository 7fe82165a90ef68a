/* Holding the samples against the kernel's clocks.  CPU time that no sample
   saw is charged as unsampled, so that the totals are true.  */

#ifndef GPROF_MULTI_ATTACH_CLOCKS_H
#define GPROF_MULTI_ATTACH_CLOCKS_H

#include "gprof-multi/attach/target.h"

/* What time without samples is put down to.  */
struct settlement
{
  int64_t slack; /* So much may still be waiting for its sample.  */
  bool samples_were_lost;
  bool kernel_is_hidden;
  bool clocks_lag; /* By up to a second, so a surplus means nothing.  */
};

/* Whether some CPUs run without a tick, which leaves a busy thread's clock
   behind.  */
bool has_tickless_cpus (void);

/* Leave out the time that was used before now.  */
void clocks_start_task (struct task *task);
void clocks_start_target (struct target *target);

/* The time that TASK's next sample stands for.  It is less than PERIOD while
   the samples are ahead of the task's clock: perf events also count time that
   the scheduler does not, such as what a hypervisor has taken.  */
int64_t clocks_weigh (struct task *task, int64_t period);

/* Charge CPU time to TASK.  */
void clocks_charge (struct task *task, struct charge charge);

/* Read the clocks of TARGET and of its tasks.  A task that is gone gets the
   reading -1.  */
void clocks_read (struct target *target);

/* Charge what those readings show beyond the samples, all of which have been
   charged up to then.  Return how much that is.  */
int64_t clocks_settle (struct target *target, const struct settlement *how);

/* Charge NS that threads or processes used which have since ended.  */
void clocks_charge_ended (struct target *target, int64_t ns,
                          const struct settlement *how);

/* Whether TASK has had page faults lately.  The samples of one ROUND share one
   reading of their count.  */
bool clocks_show_faults (struct task *task, uint64_t round);

#endif
