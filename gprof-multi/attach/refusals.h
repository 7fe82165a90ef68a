/* Telling the user why the kernel refuses to show a process, and the cure.  */

#ifndef GPROF_MULTI_ATTACH_REFUSALS_H
#define GPROF_MULTI_ATTACH_REFUSALS_H

#include <stdbool.h>

/* Whether the user may look into the process PID; false after a message.  */
bool may_inspect (int pid);

/* These return new strings, which are whole sentences without a full stop.  */

/* Why events_open or events_add_thread gave ERROR.  */
char *why_no_events (int error);

char *why_no_kernel_frames (void);
char *why_no_blocked_stacks (void);

#endif
