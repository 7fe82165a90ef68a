/* The text report's view of threads.  */

#ifndef GPROF_MULTI_THREADS_H
#define GPROF_MULTI_THREADS_H

#include "gprof-multi/model/profile.h"

#include <stdio.h>

/* The time of each thread, and of all threads of one name.  */
void print_threads (FILE *out, const struct profile *profile);

#endif
