/* The names of functions, and labels that tell all functions and all objects
   apart.  */

#ifndef GPROF_MULTI_LABELS_H
#define GPROF_MULTI_LABELS_H

#include "gprof-multi/model/profile.h"

struct naming
{
  bool demangle;
  const char *style; /* As for demangler_in_style.  */
  bool short_names;  /* Names and labels are the short ones.  */
};

/* Once all is added, set the names and labels of objects and functions.  */
void profile_label (struct profile *profile, const struct naming *naming);

#endif
