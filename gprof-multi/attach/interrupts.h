/* How long a command goes on: until its time is up, or it is told to end.  */

#ifndef GPROF_MULTI_ATTACH_INTERRUPTS_H
#define GPROF_MULTI_ATTACH_INTERRUPTS_H

#include <stdbool.h>
#include <stdint.h>

/* Read the TEXT of COMMAND's --for; false after a message.  */
bool read_time_limit (const char *command, const char *text, int64_t *ns);

/* Block the signals by which a user ends a command, and return a descriptor
   that is readable once one has come; -1 after a message.  */
int watch_interrupts (void);

#endif
