/* The threads, stacks and time of one process.  */

#ifndef GPROF_MULTI_LOAD_SAMPLES_H
#define GPROF_MULTI_LOAD_SAMPLES_H

#include "gprof-multi/load/places.h"

/* Add the samples of the current section of PLACES to the profile's last
   process, as far as its threads are wanted.  */
void add_samples (struct places *places);

#endif
