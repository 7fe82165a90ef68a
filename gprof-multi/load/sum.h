/* -s for extended profiles.  */

#ifndef GPROF_MULTI_LOAD_SUM_H
#define GPROF_MULTI_LOAD_SUM_H

#include "gprof-multi/load/inputs.h"

/* Write every process of INPUTS to PATH, which may be one of them.  False
   after a message.  */
bool sum_extended (const struct inputs *inputs, const char *path);

#endif
