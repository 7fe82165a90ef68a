/* A program that was linked with -pg and runs without the module writes a
   classic gmon.out when it exits, over any profile of that name.  */

#ifndef GPROF_MULTI_ATTACH_CLASSIC_H
#define GPROF_MULTI_ATTACH_CLASSIC_H

#include "gprof-multi/attach/binaries.h"

/* If the process PID runs such an EXECUTABLE, and the gmon.out in its folder
   belongs to RUN, rename that as a descendant's profile, with a warning.
   Return the ID of the process that it is for, or 0.  */
int spare_from_classic (int pid, struct binary *executable, uint64_t run);

#endif
