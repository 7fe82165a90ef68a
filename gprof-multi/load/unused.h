/* What the code holds beyond what ran.  This covers executables and objects
   whose calls were counted.  */

#ifndef GPROF_MULTI_LOAD_UNUSED_H
#define GPROF_MULTI_LOAD_UNUSED_H

#include "gprof-multi/cli/gprof_options.h"

/* Add to PROFILE, which is not yet named, the functions that never ran and
   the arcs that were never taken, as far as OPTIONS need them.  */
void profile_add_unused (struct profile *profile,
                         const struct gprof_options *options);

#endif
