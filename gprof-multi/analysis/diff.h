/* What changed between two profiles.  Objects and functions are matched by
   name, so the two may come from different builds.  */

#ifndef GPROF_MULTI_DIFF_H
#define GPROF_MULTI_DIFF_H

#include "gprof-multi/analysis/match.h"

/* What one of the two profiles says of a function, an object or the run.  */
struct figures
{
  bool present;           /* It was called or sampled.  */
  enum counting counting; /* Whether CALLS means anything.  */
  uint64_t calls;
  double self_seconds;  /* NAN if the run's time was not measured.  */
  double total_seconds; /* Also NAN for a row of functions without names.  */
};

struct change
{
  char *name;               /* The function's; for an object, its label.  */
  char *label;              /* As in struct function.  */
  const char *object;       /* The path, in the new profile if it is there.  */
  uint32_t function[SIDES]; /* In each profile; NO_INDEX if it is not there. */
  struct figures side[SIDES];
};

/* Functions and objects come largest change first: by self time, then by
   calls, then by total.  Those that did not change are included.  */
struct diff
{
  struct matching matching;
  struct change whole; /* It has figures only.  */
  VECTOR (struct change) objects;
  VECTOR (struct change) functions;
  bool has_unnamed; /* Some row sums functions that cannot be matched.  */
};

/* Both profiles must outlive the result.  */
struct diff *diff_profiles (const struct profile *old,
                            const struct profile *new);
void diff_free (struct diff *diff);

/* The new self time less the old, or NAN, and likewise the total.  */
double change_in_seconds (const struct change *change);
double change_in_total (const struct change *change);

/* Whether both sides counted calls, and in the same way.  */
bool calls_compare (const struct change *change);

/* The new calls less the old, or 0 if they do not compare.  */
int64_t change_in_calls (const struct change *change);

bool has_changed (const struct change *change);

/* By how many percent the calls or the time of CHANGE grew.  A function's
   time, and the calls of one that had none, are set against the whole old
   run's: the few samples of a small function double by chance, and any
   number is infinitely more than 0.  */
double growth_in_calls (const struct diff *diff, const struct change *change);
double growth_in_time (const struct diff *diff, const struct change *change);

#endif
