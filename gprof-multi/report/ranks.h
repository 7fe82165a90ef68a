/* The ranks of an MPI job, as text and as parts of the JSON report.  */

#ifndef GPROF_MULTI_REPORT_RANKS_H
#define GPROF_MULTI_REPORT_RANKS_H

#include "gprof-multi/analysis/ranks.h"
#include "gprof-multi/report/rows.h"
#include "gprof-multi/support/json.h"

/* RANKS are those of SHEET's profile.  The text ends with an empty line.  */
void print_ranks (struct sheet *sheet, const struct ranks *ranks);

/* The same in rows that fit a terminal.  */
void print_short_ranks (struct sheet *sheet, const struct ranks *ranks);

void put_ranks (struct json *json, const char *key,
                const struct profile *profile, const struct ranks *ranks);

#endif
