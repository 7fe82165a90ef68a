/* Totals and the times of arcs, measured from the stacks.  */

#ifndef GPROF_MULTI_STACKS_H
#define GPROF_MULTI_STACKS_H

#include "gprof-multi/model/profile.h"

/* Add the arcs that only stacks show, and set the time of every arc and the
   total of every function and object.  A stack counts once for each, however
   often it holds it.  */
void measure_stacks (struct profile *profile);

#endif
