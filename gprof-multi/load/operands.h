/* The files and folders named on the command line, and what kind each is.  */

#ifndef GPROF_MULTI_LOAD_OPERANDS_H
#define GPROF_MULTI_LOAD_OPERANDS_H

#include "gprof-multi/load/inputs.h"

/* Sort COUNT operands, with gprof's defaults.  A folder stands for the
   profiles of the latest run in it.  False after a message; free INPUTS either
   way.  */
bool inputs_sort (struct inputs *inputs, char *const *operands, size_t count);

#endif
