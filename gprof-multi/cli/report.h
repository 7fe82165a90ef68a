/* Making the report that the options ask for, from the files to the output. */

#ifndef GPROF_MULTI_CLI_REPORT_H
#define GPROF_MULTI_CLI_REPORT_H

#include "gprof-multi/cli/options.h"

/* Return the exit status.  */
int make_report (struct options *options);

#endif
