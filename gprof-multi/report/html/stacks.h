/* The stacks in the page's data, as three lists of packed numbers.

   "sites" has a count and then, for each location: its function, whether it is
   inlined, its file plus one, its line and its address.

   "nodes" has the frames, depth first.  A frame's site is nearly always one
   that has been seen under its parent's site before, so it is given by its
   place among those, which takes one digit.  That number is doubled, and is
   odd if the next says how far above the previous frame the parent is.  The
   place after the last known one announces the number of a new site.

   "weights" has a count and then, for each: its thread, its node, its enum
   time_state, its samples and its nanoseconds.  */

#ifndef GPROF_MULTI_HTML_STACKS_H
#define GPROF_MULTI_HTML_STACKS_H

#include "gprof-multi/report/html/code.h"

/* Write the member "stacks".  NUMBERS is as in rows.h.  The sites' files are
   added to FILES, or left out if that is NULL.  */
void put_stacks (struct json *json, const struct profile *profile,
                 const uint32_t *numbers, struct page_files *files);

/* Write the member "timeline".  Its "events" have a count of tracks; for each
   track a thread and a count; and for each event, in the order of time, the
   microseconds since the previous one ended, its own, and its weight.  */
void put_timeline (struct json *json, const struct profile *profile);

#endif
