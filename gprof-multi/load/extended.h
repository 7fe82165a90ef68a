/* Merging extended profiles, one process at a time.  */

#ifndef GPROF_MULTI_LOAD_EXTENDED_H
#define GPROF_MULTI_LOAD_EXTENDED_H

#include "gprof-multi/load/inputs.h"
#include "gprof-multi/load/request.h"

/* Add the processes and threads of INPUTS that REQUEST chooses to PROFILE,
   without totals or names.  False after a message.  */
bool load_extended (struct profile *profile, const struct inputs *inputs,
                    const struct load_request *request);

#endif
