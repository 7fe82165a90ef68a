/* The processes and threads that are being recorded, as the kernel's records
   and /proc tell of them.  */

#ifndef GPROF_MULTI_ATTACH_ROSTER_H
#define GPROF_MULTI_ATTACH_ROSTER_H

#include "gprof-multi/attach/target.h"

enum
{
  TASK_CHAINS = 1024
};

/* It starts zeroed, but for RUN and IS_PAUSED.  */
struct roster
{
  struct run run;
  bool is_paused;
  VECTOR (struct target *) targets;
  /* The process that was named, in its latest image.  It stays in TARGETS
     after its end.  */
  struct target *root;
  bool has_had_children;
  size_t task_count;
  struct task *chains[TASK_CHAINS];
  struct binaries binaries;
};

struct task *roster_task (const struct roster *roster, int tid);

/* The target of PID that still has tasks, or NULL.  */
struct target *roster_target (const struct roster *roster, int pid);

struct target *roster_add_target (struct roster *roster, int pid, int parent,
                                  int64_t time);

/* The target for time of processes that have ended, when it is not known
   which.  That is one of its own, with the id 0, if there were several.  */
struct target *roster_ended_target (struct roster *roster, int64_t time);

/* Add a thread that is first seen at TIME; it IS_NEW if it was born then.  */
struct task *roster_add_task (struct roster *roster, struct target *target,
                              int tid, int64_t time, bool is_new);

/* The thread TID has mapped code into TARGET.  */
void roster_map (struct roster *roster, struct target *target, int tid,
                 const struct mapping *mapping);

/* Take TARGET's mappings from /proc.  */
void roster_read_mappings (struct roster *roster, struct target *target);

/* Put a new, empty image in the place of OLD, which has run exec at TIME.  */
struct target *roster_exec (struct roster *roster, struct target *old,
                            int64_t time);

/* Remove TASK, and its target if that was its last.  */
void roster_remove_task (struct roster *roster, struct task *task);

/* End all profiles.  The root gets ROOT_STATE if it has ended.  */
void roster_end (struct roster *roster, enum gmon_state root_state);

#endif
