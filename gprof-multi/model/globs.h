/* How the user names objects, processes and threads.  */

#ifndef GPROF_MULTI_MODEL_GLOBS_H
#define GPROF_MULTI_MODEL_GLOBS_H

#include "gprof-multi/model/profile.h"

/* Whether one of GLOBS is TEXT or matches it.  */
bool globs_match (const string_list *globs, const char *text);

/* The same for a number.  Only a glob that starts with a digit can match.  */
bool globs_match_id (const string_list *globs, uint32_t id);

/* The same for PATH, or any run of components at its end.  */
bool globs_match_path (const string_list *globs, const char *path);

/* Whether GLOB names OBJECT: by the end of its path, its label, the name that
   it is linked by, or any path to its file.  */
bool glob_matches_object (const char *glob,
                          const struct profile_object *object);

#endif
