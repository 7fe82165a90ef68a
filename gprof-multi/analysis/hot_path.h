/* Where to look first: the heaviest chain of calls, and the lines of the
   user's own code that the time goes through.  */

#ifndef GPROF_MULTI_ANALYSIS_HOT_PATH_H
#define GPROF_MULTI_ANALYSIS_HOT_PATH_H

#include "gprof-multi/model/profile.h"

struct hot_spot
{
  uint32_t function;
  struct source_place place; /* It has no file if the line is not known.  */
  double seconds;
};

/* The caller frees the items.  */
typedef VECTOR (struct hot_spot) hot_spots;

/* From the outermost frame on, always into the callee with the most time.
   Each step has the time of the path up to it, and the line from which it
   mostly calls the next.  A function that calls itself is one step.  */
hot_spots hottest_path (const struct profile *profile);

/* A new array with, for each of the profile's FRAMES, the innermost location
   of its stack that has a line in the user's own code, or NO_INDEX.  */
uint32_t *own_locations (const struct profile *profile);

/* Each stack's time goes to the line that OWN, such an array, has for it.
   Return those lines, the most time first.  Only the stacks that end in
   FUNCTION count, unless that is NO_INDEX.  */
hot_spots hottest_own_lines (const struct profile *profile,
                             const uint32_t *own, uint32_t function);

/* The function that LINE calls or inlines for more than half of its time, or
   NO_INDEX.  */
uint32_t main_callee (const struct profile *profile,
                      const struct hot_spot *line);

/* Whether the code of FUNCTION at PLACE seems to be the user's, and neither
   the system's nor that of a package.  */
bool is_own_code (const struct profile *profile, uint32_t function,
                  struct source_place place);

#endif
