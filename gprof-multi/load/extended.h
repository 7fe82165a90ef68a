/* Merging extended profiles, one process at a time.  */

#ifndef GPROF_MULTI_LOAD_EXTENDED_H
#define GPROF_MULTI_LOAD_EXTENDED_H

#include "gprof-multi/cli/prepare.h"

/* Add the processes and threads of INPUTS that OPTIONS choose to PROFILE,
   without totals or names.  False after a message.  */
bool load_extended (struct profile *profile, const struct inputs *inputs,
                    const struct options *options);

#endif
