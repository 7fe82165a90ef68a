/* Acting on the records of perf events: charging the samples, and following
   what the processes do.  */

#ifndef GPROF_MULTI_ATTACH_TRACKER_H
#define GPROF_MULTI_ATTACH_TRACKER_H

#include "gprof-multi/attach/clocks.h"
#include "gprof-multi/attach/events.h"
#include "gprof-multi/attach/roster.h"
#include "libmcount/store/kernel_names.h"

struct tracker
{
  struct events events;
  struct roster roster;
  struct walker walker;
  struct kernel_names kernel_names;
  struct settlement settlement;
  bool follows_children;
  char *const *command;   /* What the recorder's child is to run, or NULL.  */
  uint64_t round;         /* The number of drains.  */
  int64_t charged;        /* The CPU time of all targets.  */
  int64_t discounted;     /* What clocks_weigh has taken off samples.  */
  uint64_t lost;          /* Records, as far as the rings have told.  */
  bool has_double_counts; /* Some thread has two events on one CPU.  */
  id_list warned;         /* See tracker_warn.  */
};

/* Act on the records that have arrived.  */
void tracker_drain (struct tracker *tracker);

/* Count COUNT more samples as lost.  */
void tracker_lose (struct tracker *tracker, uint64_t count);

/* Say TEXT and note it in TARGET's profile, unless that has been done.  Free
   TEXT.  */
void tracker_warn (struct tracker *tracker, struct target *target, char *text);

#endif
