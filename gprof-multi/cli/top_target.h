/* What "gprof-multi top" follows: a live profile or a folder of them.  For a
   process that has none, a child of ours records one while top runs.  */

#ifndef GPROF_MULTI_CLI_TOP_TARGET_H
#define GPROF_MULTI_CLI_TOP_TARGET_H

#include "gmon/format.h"

#include <stdbool.h>
#include <sys/types.h>

struct top_target
{
  char *path;
  /* Of the folder PATH, only this process and its descendants are wanted.  */
  bool has_ancestor;
  struct gmon_process ancestor;
  pid_t recorder; /* Or 0.  */
  int line; /* It brings the recorder's messages, and shows it our end.  */
};

/* OPERAND is a path or a process's ID.  False after a message; close TARGET
   either way.  */
bool top_target_open (struct top_target *target, char *operand);
void top_target_close (struct top_target *target);

#endif
