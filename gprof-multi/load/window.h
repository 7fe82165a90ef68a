/* Narrowing a run that has a timeline to a stretch of its time.  */

#ifndef GPROF_MULTI_LOAD_WINDOW_H
#define GPROF_MULTI_LOAD_WINDOW_H

#include "gprof-multi/load/census.h"
#include "gprof-multi/load/request.h"

/* Set the start of PROFILE's run and the bounds of its timeline from CENSUS.
   Their end is right only if that has weighed.  */
void measure_run (struct profile *profile, const struct census *census);

static inline bool
stretch_is_asked (const struct stretch *stretch)
{
  return stretch->since.kind || stretch->until.kind || stretch->last.kind;
}

/* Then set PROFILE's window to STRETCH, or to what is left of it.  False after
   a message.  */
bool window_settle (struct profile *profile, const struct census *census,
                    const struct stretch *stretch);

/* Leave SECTION only the time and the events in PROFILE's window, and no
 * calls.  */
void window_apply (const struct profile *profile, struct section *section);

#endif
