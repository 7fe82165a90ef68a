#include "gprof-multi/cli/compare.h"

#include "gprof-multi/cli/prepare.h"
#include "gprof-multi/load/runs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum
{
  MOST_NAMED = 10 /* Functions that a limit's message names.  */
};

bool
load_old (struct subject *old, const struct inputs *new,
          struct options *options)
{
  const string_list *files = &options->old_files;
  if (!files->count)
    return true;
  /* A lone classic file goes with the new profile's executable.  */
  char *pair[] = { (char *)new->executable, files->items[0] };
  bool borrows = new->executable && files->count == 1;
  struct inputs inputs;
  bool ok = borrows ? inputs_sort (&inputs, pair, COUNT_OF (pair))
                    : inputs_sort (&inputs, files->items, files->count);
  if (borrows && !inputs.is_classic)
    inputs.executable = NULL;
  /* With an executable alone, gmon.out has been taken for its profile.  */
  if (ok && !borrows && inputs.executable == files->items[0]
      && files->count == 1)
    ok = fail ("%s: is an ELF file, not a profile for --diff",
               files->items[0]);
  if (ok && options->whole_run)
    inputs_complete_runs (&inputs);
  ok = ok && subject_load_old (old, &inputs, options);
  inputs_free (&inputs);
  return ok;
}

/* A limit on a figure that a side lacks would hold whatever happened.  */
static bool
can_judge (const struct profile *old, const struct subject *new,
           const struct options *options)
{
  const char *name = options->old_files.items[0];
  if (options->max_calls_growth >= 0 && !calls_compare (&new->diff->whole))
    return fail ("--fail-on-calls: %s and the new profile did not both count "
                 "calls in the same way; build both programs with -pg",
                 name);
  if (options->max_time_growth >= 0 && old->seconds == 0)
    return fail ("--fail-on-time: %s has no time to compare with; record a "
                 "longer run",
                 name);
  if (options->max_time_growth >= 0
      && isnan (new->diff->whole.side[NEW].self_seconds))
    return fail ("--fail-on-time: the new profile was not sampled, as with "
                 "GMON_HZ=0, and has no time to compare with %s",
                 name);
  return true;
}

bool
compare_with_old (struct subject *new, const struct profile *old,
                  const struct options *options)
{
  if (!options->old_files.count)
    return true;
  if (old->quality.clock != new->profile.quality.clock)
    return fail ("%s: was recorded with the %s clock and the new profile with "
                 "the %s clock; record both with one GMON_CLOCK",
                 options->old_files.items[0], clock_name (old->quality.clock),
                 clock_name (new->profile.quality.clock));
  if (old->quality.lost_calls || new->profile.quality.lost_calls)
    warning ("the %s profile lost calls, so changes in calls are not exact",
             old->quality.lost_calls ? "old" : "new");
  new->diff = diff_profiles (old, &new->profile);
  if (new->diff->has_unnamed
      && (options->max_calls_growth >= 0 || options->max_time_growth >= 0))
    warning ("functions that cannot be matched by name are held to the limit "
             "only in sum, as <unnamed>");
  return can_judge (old, new, options);
}

static void
name_calls (const struct change *change, const char *label, double limit)
{
  fail ("calls of %s grew from %" PRIu64 " to %" PRIu64
        ", past --fail-on-calls=%g",
        label, change->side[OLD].calls, change->side[NEW].calls, limit);
}

static void
name_time (const struct change *change, const char *label, double limit)
{
  fail ("time in %s grew from %.3f s to %.3f s, past --fail-on-time=%g", label,
        change->side[OLD].self_seconds, change->side[NEW].self_seconds, limit);
}

static bool
within_limit (const struct diff *diff, double limit,
              double growth (const struct diff *, const struct change *),
              void name (const struct change *, const char *, double))
{
  if (limit < 0)
    return true;
  size_t past = 0;
  for (size_t i = 0; i < diff->functions.count; i++)
    {
      const struct change *change = &diff->functions.items[i];
      if (growth (diff, change) > limit && ++past <= MOST_NAMED)
        name (change, change->label, limit);
    }
  if (past > MOST_NAMED)
    fail ("%zu more functions grew past that limit", past - MOST_NAMED);
  if (growth (diff, &diff->whole) <= limit)
    return !past;
  name (&diff->whole, "all functions", limit);
  return false;
}

bool
within_limits (const struct diff *diff, const struct options *options)
{
  bool calls_hold = within_limit (diff, options->max_calls_growth,
                                  growth_in_calls, name_calls);
  return within_limit (diff, options->max_time_growth, growth_in_time,
                       name_time)
         && calls_hold;
}
