/* The report of --diff, as text and as a member of the JSON report.  */

#ifndef GPROF_MULTI_REPORT_DIFF_H
#define GPROF_MULTI_REPORT_DIFF_H

#include "gprof-multi/analysis/diff.h"
#include "gprof-multi/support/json.h"
#include "gprof-multi/support/screen.h"

/* Rows that did not change are left out.  */
void print_diff (FILE *out, const struct diff *diff,
                 const struct screen *screen);

void put_diff (struct json *json, const char *key, const struct diff *diff);

#endif
