/* The wall clock from outside: looking at where threads are blocked, without
   stopping them.  */

#ifndef GPROF_MULTI_ATTACH_WAITS_H
#define GPROF_MULTI_ATTACH_WAITS_H

#include "gprof-multi/attach/target.h"

/* Watch TASK from the time SINCE on; it IS_NEW if it was born then.  */
void waits_start (struct task *task, int64_t since, bool is_new);
void waits_stop (struct task *task);

/* Charge the time that TASK has not run since the last look.  Return false if
   the kernel does not show where it is blocked.  */
bool waits_look (struct task *task, struct walker *walker);

#endif
