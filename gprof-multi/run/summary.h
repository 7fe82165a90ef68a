/* "run --report": waiting for the command, and summing up its run.  */

#ifndef GPROF_MULTI_RUN_SUMMARY_H
#define GPROF_MULTI_RUN_SUMMARY_H

#include "gprof-multi/attach/recorder.h"

#include <sys/types.h>

/* Have a child call EXEC with COMMAND, and pass on to it the signals that are
   sent to this process.  Set *CHILD, and return its wait status, or -1.
   Meanwhile run RECORDER, unless it is NULL, and then stop it.  */
int run_in_child (int (*exec) (char **), char **command,
                  struct recorder *recorder, pid_t *child);

/* Print on standard error the summary of the profiles that SETTINGS name and
   that began after SINCE_NS.  If one is of the process FIRST, only those of
   its run count.  */
void print_summary (const struct settings *settings, uint64_t since_ns,
                    pid_t first);

/* End this process as STATUS says that a child has ended.  */
_Noreturn void end_like (int status);

#endif
