/* Time by command: the sums over processes that did the same thing.  */

#ifndef GPROF_MULTI_ANALYSIS_COMMANDS_H
#define GPROF_MULTI_ANALYSIS_COMMANDS_H

#include "gprof-multi/model/profile.h"

struct command_row
{
  const char *name;
  size_t processes;
  uint32_t pid; /* Of the first.  */
  uint64_t samples;
  double seconds;
  double kernel_seconds;
};

typedef VECTOR (struct command_row) command_rows;

static inline const char *
title_or_command (const struct profile_process *process)
{
  return process->title ? process->title : process->command;
}

/* A row for each title or else command line, or BY_PROGRAM for each program's
   name; the most time first.  Free the items.  */
command_rows time_by_command (const struct profile *profile, bool by_program);

#endif
