/* Gathering the figures of ranks while their profiles are loaded.  A rank's
   own figures are kept only until its last process is in, so memory does not
   grow with the number of ranks.  */

#ifndef GPROF_MULTI_ANALYSIS_RANK_TOTALS_H
#define GPROF_MULTI_ANALYSIS_RANK_TOTALS_H

#include "gprof-multi/analysis/ranks.h"
#include "gprof-multi/load/request.h"

struct rank_totals *rank_totals_new (const struct profile *profile);

/* For a load_request's TAKE_RANK_PART.  */
void rank_totals_add (void *totals, const struct rank_part *part);

/* Free TOTALS and return the result, or NULL for fewer than two ranks.  */
struct ranks *rank_totals_finish (struct rank_totals *totals);

#endif
