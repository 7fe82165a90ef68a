/* The first records of a profile that a process writes, or wrote: who that
   process is, and the switch by which "gprof-multi ctl" reaches it.  */

#ifndef GPROF_MULTI_LOAD_PROCESS_HEAD_H
#define GPROF_MULTI_LOAD_PROCESS_HEAD_H

#include "gmon/format.h"

#include <stdbool.h>
#include <sys/types.h>

struct process_head
{
  ino_t inode;
  bool is_live;
  char *command; /* NULL unless it is live.  */
  struct gmon_process process;
  struct gmon_switch position;
  uint64_t offset; /* Of that in the file; 0 if there is none.  */
};

/* False if PATH is no such profile; errno is then 0 unless it cannot be
   opened.  Otherwise the caller frees HEAD's command.  */
bool process_head_read (const char *path, struct process_head *head);

/* Whether the process records, or will as soon as it runs: one that is idle
   does not look at its switch.  POSITION may be null.  */
bool is_switched_on (const struct gmon_process *process,
                     const struct gmon_switch *position);

#endif
