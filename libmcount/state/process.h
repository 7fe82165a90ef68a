/* What every layer may know about this process.  */

#ifndef LIBMCOUNT_STATE_PROCESS_H
#define LIBMCOUNT_STATE_PROCESS_H

#include "gmon/format.h"
#include "libmcount/state/arc_cache.h"

/* This process's record in the profile.  While there is no profile it points
   to no_process_record, so it can always be written to.  */
extern struct gmon_process *process_record;
extern struct gmon_process no_process_record;

/* Changes whenever the process starts a new profile.  */
extern unsigned process_generation;

/* These may run in a signal handler.  */
void set_recording (bool on);
void toggle_recording (void);

/* Bring a new process_record into line with the switch.  */
void apply_recording (void);

/* If not null, this is called whenever is_recording may have changed.  */
extern void (*recording_follower) (void);

/* The sampler's, which is called once the switch has settled.  */
extern void (*on_recording_change) (void);

static inline bool
is_recording (void)
{
  return LOAD (arc_cache_mask);
}

#endif
