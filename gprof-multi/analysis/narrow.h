/* Narrowing a profile to what the user asked for.  */

#ifndef GPROF_MULTI_ANALYSIS_NARROW_H
#define GPROF_MULTI_ANALYSIS_NARROW_H

#include "gprof-multi/model/profile.h"

/* Whether one of GLOBS is TEXT or matches it.  */
bool globs_match (const string_list *globs, const char *text);

/* The same for a number.  Only a glob that starts with a digit can match.  */
bool globs_match_id (const string_list *globs, uint32_t id);

/* The same for PATH, or any run of components at its end.  */
bool globs_match_path (const string_list *globs, const char *path);

/* Keep the functions of the objects that GLOBS match, with their figures as
   they were, and the stacks that end in them.  All other code becomes the
   function <outside>, which calls but is never called.  PROFILE has been
   measured and named.  */
void profile_narrow (struct profile *profile, const string_list *globs);

/* Whether no object is left but that of <outside>.  */
bool profile_is_narrowed_away (const struct profile *profile);

#endif
