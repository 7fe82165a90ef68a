/* The threads, stacks and time of one process.  */

#ifndef GPROF_MULTI_LOAD_SAMPLES_H
#define GPROF_MULTI_LOAD_SAMPLES_H

#include "gprof-multi/load/places.h"

/* Take all time from the threads of SECTION that none of GLOBS matches.  */
void keep_threads (struct section *section, const string_list *globs);

/* Add the samples of the current section of PLACES to the profile's last
   process.  */
void add_samples (struct places *places);

#endif
