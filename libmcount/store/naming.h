/* Which file a process of a run writes.  */

#ifndef LIBMCOUNT_NAMING_H
#define LIBMCOUNT_NAMING_H

#include "libmcount/state/run.h"
#include "libmcount/store/draft.h"

/* Set PATH to the name that THE_RUN's settings ask for, for the process PID.
   Return whether they name a folder, which is made if it is missing; a draft
   for such a folder should keep the old profile.  */
bool wanted_path (const struct run *the_run, long pid, struct text *path);

/* Set PATH to the name of the first profile of PID, a descendant of the run's
   first process.  False if that depends on the program that it runs.  */
bool descendant_path (const struct run *the_run, long pid, struct text *path);

/* Give DRAFT the name in PATH, or that name with a suffix, which is added to
   PATH. Return 0 or a negated error number.  */
long name_profile (const struct run *the_run, long pid, struct draft *draft,
                   struct text *path);

#endif
