/* The files named on the command line, and what kind each is.  */

#ifndef GPROF_MULTI_LOAD_INPUTS_H
#define GPROF_MULTI_LOAD_INPUTS_H

#include "gprof-multi/support/memory.h"

#include <stdint.h>

struct input
{
  const char *name;
  int spool; /* A copy of what can be read only once, such as a pipe, or -1. */
};

/* The profiles are all classic or all extended, and none is empty.  */
struct inputs
{
  const char *executable; /* NULL if extended profiles came without one.  */
  VECTOR (struct input) profiles;
  bool is_classic;
};

/* Sort COUNT operands, with gprof's defaults.  False after a message; free
   INPUTS either way.  */
bool inputs_sort (struct inputs *inputs, char *const *operands, size_t count);
void inputs_free (struct inputs *inputs);

/* A new descriptor of a regular file, for pread; -1 after a message.  */
int input_open (const struct input *input);

#endif
