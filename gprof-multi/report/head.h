/* The head of the text report on extended profiles.  */

#ifndef GPROF_MULTI_HEAD_H
#define GPROF_MULTI_HEAD_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/screen.h"

#include <stdio.h>

/* What was run, how far to trust the figures, and the time by object.  It
   ends with an empty line.  */
void print_head (FILE *out, const struct profile *profile,
                 const struct screen *screen);

#endif
