/* Making a graph, step by step.  */

#ifndef GPROF_MULTI_GPROF_BUILD_H
#define GPROF_MULTI_GPROF_BUILD_H

#include "gprof-multi/gprof/graph.h"

/* Analyse PROFILE, which was made from CLASSIC unless that is NULL.  False
   after a message; free GRAPH either way.  */
bool graph_build (struct graph *graph, const struct profile *profile,
                  const struct classic_data *classic,
                  const struct gprof_options *options);

/* Give the named PROFILE what a classic one lacks for the other formats:
   totals and the times of arcs.  Both are shared out by call count.  */
void profile_estimate (struct profile *profile,
                       const struct classic_data *classic);

#endif
