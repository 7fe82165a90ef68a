/* The ranks of an MPI job, as text and as parts of the JSON report.  */

#ifndef GPROF_MULTI_REPORT_RANKS_H
#define GPROF_MULTI_REPORT_RANKS_H

#include "gprof-multi/analysis/ranks.h"
#include "gprof-multi/support/json.h"

/* RANKS are PROFILE's.  The text ends with an empty line.  */
void print_ranks (FILE *out, const struct profile *profile,
                  const struct ranks *ranks);
void put_ranks (struct json *json, const char *key,
                const struct profile *profile, const struct ranks *ranks);

#endif
