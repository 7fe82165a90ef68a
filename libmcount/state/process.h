/* What every layer may know about this process.  Only life/ changes it.  */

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

static inline bool
is_recording (void)
{
  return LOAD (arc_cache_mask);
}

#endif
