/* gprof's report: which sections it has, and their order.  */

#ifndef GPROF_MULTI_GPROF_PRINT_REPORT_H
#define GPROF_MULTI_GPROF_PRINT_REPORT_H

#include "gprof-multi/gprof/options.h"
#include "gprof-multi/load/classic.h"

#include <stdio.h>

/* CLASSIC is NULL for an extended profile.  False after a message.  */
bool print_gprof_report (FILE *out, const struct profile *profile,
                         const struct classic_data *classic,
                         const struct gprof_options *options);

#endif
