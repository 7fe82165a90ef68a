/* Narrowing a profile to what the user asked for.  */

#ifndef GPROF_MULTI_ANALYSIS_NARROW_H
#define GPROF_MULTI_ANALYSIS_NARROW_H

#include "gprof-multi/analysis/ranks.h"

/* Keep the functions of the objects that GLOBS match, with their figures as
   they were, and the stacks that end in them.  All other code becomes the
   function <outside>, which calls but is never called.  PROFILE has been
   measured and named; RANKS, which are its own, may be NULL.  */
void profile_narrow (struct profile *profile, struct ranks *ranks,
                     const string_list *globs);

/* Whether no object is left but that of <outside>.  */
bool profile_is_narrowed_away (const struct profile *profile);

#endif
