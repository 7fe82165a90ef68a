/* Suggestions for a name that matches no function.  */

#ifndef GPROF_MULTI_MODEL_NEAR_NAMES_H
#define GPROF_MULTI_MODEL_NEAR_NAMES_H

#include "gprof-multi/model/profile.h"

/* A few labels that SPEC may have been meant for, as "a, b or c" in a new
   string; or NULL.  */
char *near_names (const struct profile *profile, const char *spec);

#endif
