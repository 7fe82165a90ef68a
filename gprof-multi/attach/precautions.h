/* What the recorder changes in its own process, so that neither a limit nor a
   file that is cut short ends it.  */

#ifndef GPROF_MULTI_ATTACH_PRECAUTIONS_H
#define GPROF_MULTI_ATTACH_PRECAUTIONS_H

#include "gprof-multi/attach/roster.h"

#include <sys/resource.h>

/* Raise a soft limit as far as it goes, and return how it was.  */
struct rlimit raise_limit (int resource);

/* Prepare to record ROSTER.  A command must not inherit any of this.  */
void prepare_process (const struct roster *roster);

/* That roster is about to be freed.  */
void forget_roster (void);

#endif
