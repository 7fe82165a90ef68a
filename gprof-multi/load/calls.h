/* The counted calls of one process.  */

#ifndef GPROF_MULTI_LOAD_CALLS_H
#define GPROF_MULTI_LOAD_CALLS_H

#include "gprof-multi/load/places.h"

/* Add the calls of the current section of PLACES to the profile.  A call that
   several hooks saw is counted once.  */
void add_calls (struct places *places);

#endif
