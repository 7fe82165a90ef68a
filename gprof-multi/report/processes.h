/* The text report's view of processes.  */

#ifndef GPROF_MULTI_REPORT_PROCESSES_H
#define GPROF_MULTI_REPORT_PROCESSES_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/screen.h"

#include <stdio.h>

/* The time of each command or title.  The text ends with an empty line.  */
void print_processes (FILE *out, const struct profile *profile,
                      const struct screen *screen);

#endif
