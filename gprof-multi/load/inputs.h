/* The files that a report is made from.  */

#ifndef GPROF_MULTI_LOAD_INPUTS_H
#define GPROF_MULTI_LOAD_INPUTS_H

#include "gprof-multi/support/memory.h"

#include <stdint.h>

struct input
{
  const char *name;
  int spool; /* What a pipe brought or a pack unfolded to, or -1.  */
  bool is_pack;
};

/* The profiles are all classic or all extended, and none is empty.  */
struct inputs
{
  const char *executable; /* NULL if extended profiles came without one.  */
  VECTOR (struct input) profiles;
  bool is_classic;
  bool has_folder;   /* Some were named by their folder.  */
  string_list names; /* Those names that nothing else owns.  */
};

/* Add the regular file at PATH, which is copied.  */
void inputs_add_path (struct inputs *inputs, const char *path);
void inputs_free (struct inputs *inputs);

/* A new descriptor of a regular file, for pread; -1 after a message.  */
int input_open (const struct input *input);

#endif
