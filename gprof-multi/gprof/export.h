/* One object's part of a profile as a classic file, for stock gprof.  */

#ifndef GPROF_MULTI_GPROF_EXPORT_H
#define GPROF_MULTI_GPROF_EXPORT_H

#include "gprof-multi/model/profile.h"

#include <stdio.h>

/* Write the one object of PROFILE if it IS_NAMED by --object, and else the
   executable.  False after a message.  */
bool export_classic (FILE *out, const struct profile *profile, bool is_named);

#endif
