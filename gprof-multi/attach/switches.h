/* The switches in the profiles of a live run.  */

#ifndef GPROF_MULTI_ATTACH_SWITCHES_H
#define GPROF_MULTI_ATTACH_SWITCHES_H

#include "gprof-multi/load/process_head.h"
#include "gprof-multi/support/memory.h"

struct switched_process
{
  char *path;
  struct process_head head;
};

struct live_run
{
  char *folder;
  uint64_t id;
  bool is_job; /* All processes that have a rank belong to it.  */
  VECTOR (struct switched_process) processes; /* The oldest is first.  */
};

/* Find the run of the profile OPERAND, or the latest live one in that folder.
   False after a message; free RUN either way.  */
bool live_run_find (struct live_run *run, const char *operand);
void live_run_free (struct live_run *run);

/* Turn recording on or off in all of its processes.  False after a message. */
bool live_run_switch (struct live_run *run, bool on);

#endif
