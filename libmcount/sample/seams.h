/* The CPU time that falls between profiles.  A process cannot record what its
   exec or its exit costs, and that is much of a short life.  So a finished
   profile says how far its accounts go, and the next program or the parent
   charges the rest.  Signals are blocked, and the process has one thread.  */

#ifndef LIBMCOUNT_SAMPLE_SEAMS_H
#define LIBMCOUNT_SAMPLE_SEAMS_H

#include <stdint.h>

/* The CPU time of the children that this process has waited for.  */
int64_t children_time (void);

/* How much of this process's CPU time, up to NOW, went into starting this
   program and is in no profile.  */
int64_t time_in_exec (int64_t now);

/* The child PID has ended after using TOTAL, with its own children.  Add what
   its profile lacks of that.  */
void charge_end_of_child (long pid, int64_t total);

#endif
