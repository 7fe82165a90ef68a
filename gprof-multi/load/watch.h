/* Following a live run.  With a watch in its request, each load has only what
   was recorded since the one before.  Objects stay open from load to load, and
   the files of processes that have ended are not read again.  */

#ifndef GPROF_MULTI_LOAD_WATCH_H
#define GPROF_MULTI_LOAD_WATCH_H

#include "gprof-multi/load/base.h"
#include "gprof-multi/object/object.h"

struct watch
{
  const char *path;
  /* If there are any, only these processes and their descendants are followed.
     The key is a run and a process's ID.  */
  struct map family;
  struct map family_files; /* Their inodes.  */
  struct base state;
  bool has_started;
  struct map done; /* The inodes of the files that have nothing new.  */
  size_t live;     /* How many processes were running at the last look.  */
  struct map object_index;
  VECTOR (struct object *) objects; /* Some are NULL.  */
};

/* Begin to follow the profile or the folder at PATH, from its present state;
   with an ANCESTOR, only that process and its descendants.  False after a
   message; free WATCH either way, after the profiles that were loaded with it.
 */
bool watch_start (struct watch *watch, const char *path,
                  const struct gmon_process *ancestor);
void watch_free (struct watch *watch);

/* Set INPUTS to the files for the next load.  There are none once all
   processes have ended.  */
void watch_inputs (struct watch *watch, struct inputs *inputs);

#endif
