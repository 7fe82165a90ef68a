/* What the code holds beyond what ran.  This covers executables and objects
   whose calls were counted.  */

#ifndef GPROF_MULTI_LOAD_UNUSED_H
#define GPROF_MULTI_LOAD_UNUSED_H

#include "gprof-multi/model/profile.h"

/* Add to PROFILE, which is not yet named, the functions that never ran, and
   WITH_ARCS the calls that were never made.  */
void profile_add_unused (struct profile *profile, bool with_arcs);

/* Name the objects of which only the functions that ran are known, as from a
   pack.  */
void warn_of_absent_code (const struct profile *profile);

#endif
