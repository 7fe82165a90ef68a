/* What a classic profile lacks for the other formats: totals and the times
   of arcs.  Both are estimates, shared out by call count.  */

#ifndef GPROF_MULTI_GPROF_ESTIMATED_PROFILE_H
#define GPROF_MULTI_GPROF_ESTIMATED_PROFILE_H

#include "gprof-multi/model/profile.h"

/* PROFILE has been named.  */
void profile_estimate (struct profile *profile);

#endif
