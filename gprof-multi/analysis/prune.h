/* Which functions are large enough to be drawn.  */

#ifndef GPROF_MULTI_PRUNE_H
#define GPROF_MULTI_PRUNE_H

#include "gprof-multi/model/profile.h"

/* A new array that tells of each function whether its total is at least
   PERCENT of all time.  In a profile without time, the calls that it makes
   and receives are set against all calls.  */
bool *large_functions (const struct profile *profile, double percent);

#endif
