#include "gprof-multi/analysis/diff.h"

#include "gprof-multi/analysis/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct figures
figures_of (const struct function *function)
{
  return (struct figures){ true, function->counting, function->calls,
                           function->self_seconds, function->total_seconds };
}

/* Add PART's self time and calls to SUM.  */
static void
add_figures (struct figures *sum, struct figures part)
{
  sum->present |= part.present;
  sum->self_seconds += part.self_seconds;
  if (part.counting == NOT_COUNTED)
    return;
  sum->calls += part.calls;
  if (sum->counting != COUNTED)
    sum->counting = part.counting;
}

/* What is known while the rows are made.  */
struct comparison
{
  struct matching matching;
  bool counts[SIDES]; /* That side counted some calls.  */
  struct diff *diff;
};

/* CHANGE belongs to SIDE's OBJECT.  If one profile lacks it, then that run
   made no such calls, provided that it would have counted them.  */
static void
fill_absence (const struct comparison *comparison, struct change *change,
              enum side side, uint32_t object)
{
  if (change->side[OLD].present == change->side[NEW].present)
    return;
  enum side lacking = change->side[OLD].present ? NEW : OLD;
  enum counting counting = change->side[!lacking].counting;
  if (lacking != side)
    object = comparison->matching.objects[side][object];
  bool would_count = comparison->counts[lacking];
  if (object != NO_INDEX)
    {
      const struct profile_object *there
          = &comparison->matching.profiles[lacking]->objects.items[object];
      would_count
          = counting == COUNTED ? there->instrumented : there->libcalls;
    }
  change->side[lacking].counting = would_count ? counting : NOT_COUNTED;
}

/* The sums over one object's functions.  */
struct object_sums
{
  struct figures all;
  struct figures nameless; /* Those that cannot be matched.  */
};

static struct object_sums *
sum_objects (const struct matching *matching, enum side side)
{
  const struct profile *profile = matching->profiles[side];
  struct object_sums *sums = xcalloc (profile->objects.count, sizeof *sums);
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      if (is_outside (profile, i))
        continue;
      add_figures (&sums[function->object].all, figures_of (function));
      if (!can_be_matched (matching, side, i))
        add_figures (&sums[function->object].nameless, figures_of (function));
    }
  for (size_t i = 0; i < profile->objects.count; i++)
    sums[i].all.total_seconds = profile->objects.items[i].total_seconds;
  return sums;
}

/* Add the row of an object, and one for its functions without names.  */
static void
add_object (struct comparison *comparison, struct object_sums *sums[SIDES],
            enum side side, uint32_t index)
{
  const struct profile_object *object
      = &comparison->matching.profiles[side]->objects.items[index];
  uint32_t partner = comparison->matching.objects[side][index];
  struct change all
      = { .object = object->path, .function = { NO_INDEX, NO_INDEX } },
      nameless = all;
  all.side[side] = sums[side][index].all;
  nameless.side[side] = sums[side][index].nameless;
  if (partner != NO_INDEX)
    {
      all.side[!side] = sums[!side][partner].all;
      nameless.side[!side] = sums[!side][partner].nameless;
    }
  if (all.side[OLD].present || all.side[NEW].present)
    {
      all.name = xstrdup (object->label);
      all.label = xstrdup (object->label);
      fill_absence (comparison, &all, side, index);
      *VECTOR_ADD (&comparison->diff->objects) = all;
    }
  if (nameless.side[OLD].present || nameless.side[NEW].present)
    {
      nameless.name = xstrdup ("<unnamed>");
      nameless.label = xasprintf ("%s@%s", nameless.name, object->label);
      nameless.side[OLD].total_seconds = NAN;
      nameless.side[NEW].total_seconds = NAN;
      *VECTOR_ADD (&comparison->diff->functions) = nameless;
      comparison->diff->has_unnamed = true;
    }
}

static void
add_function (struct comparison *comparison, enum side side, uint32_t index)
{
  const struct matching *matching = &comparison->matching;
  const struct profile *profile = matching->profiles[side];
  const struct function *function = &profile->functions.items[index];
  uint32_t partner = matching->functions[side][index];
  struct change *change = VECTOR_ADD (&comparison->diff->functions);
  change->name = xstrdup (function->name);
  change->label = xstrdup (function->label);
  change->object = profile->objects.items[function->object].path;
  change->function[side] = index;
  change->function[!side] = partner;
  change->side[side] = figures_of (function);
  if (partner != NO_INDEX)
    change->side[!side]
        = figures_of (&matching->profiles[!side]->functions.items[partner]);
  fill_absence (comparison, change, side, function->object);
}

/* A pair gets its row, and so its name, from the new side.  */
static void
add_side (struct comparison *comparison, struct object_sums *sums[SIDES],
          enum side side)
{
  const struct matching *matching = &comparison->matching;
  const struct profile *profile = matching->profiles[side];
  for (uint32_t i = 0; i < profile->objects.count; i++)
    if (side == NEW || matching->objects[side][i] == NO_INDEX)
      add_object (comparison, sums, side, i);
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if ((side == NEW || matching->functions[side][i] == NO_INDEX)
        && can_be_matched (matching, side, i) && !is_outside (profile, i))
      add_function (comparison, side, i);
}

/* Calls that one side alone counted would read as growth.  */
static void
sum_whole (struct diff *diff, enum side side)
{
  struct figures *whole = &diff->whole.side[side];
  for (size_t i = 0; i < diff->objects.count; i++)
    {
      struct figures part = diff->objects.items[i].side[side];
      if (!calls_compare (&diff->objects.items[i]))
        part.counting = NOT_COUNTED;
      add_figures (whole, part);
    }
  whole->present = true;
  whole->total_seconds = whole->self_seconds;
}

static void
forget_time (struct change *changes, size_t count, enum side side)
{
  for (size_t i = 0; i < count; i++)
    changes[i].side[side].self_seconds = changes[i].side[side].total_seconds
        = NAN;
}

static int
larger_first (double a, double b)
{
  return COMPARE (isnan (b) ? 0 : fabs (b), isnan (a) ? 0 : fabs (a));
}

static int
compare_changes (const void *left, const void *right)
{
  const struct change *a = left, *b = right;
  int order = larger_first (change_in_seconds (a), change_in_seconds (b));
  if (!order)
    order = larger_first (change_in_calls (a), change_in_calls (b));
  if (!order)
    order = larger_first (change_in_total (a), change_in_total (b));
  return order ? order : strcmp (a->label, b->label);
}

static void
sort_changes (struct change *changes, size_t count)
{
  if (count)
    qsort (changes, count, sizeof *changes, compare_changes);
}

struct diff *
diff_profiles (const struct profile *old, const struct profile *new)
{
  struct diff *diff = xcalloc (1, sizeof *diff);
  struct comparison comparison
      = { match_profiles (old, new),
          { profile_counts_calls (old), profile_counts_calls (new) },
          diff };
  struct object_sums *sums[SIDES]
      = { sum_objects (&comparison.matching, OLD),
          sum_objects (&comparison.matching, NEW) };
  add_side (&comparison, sums, NEW);
  add_side (&comparison, sums, OLD);
  for (enum side side = OLD; side < SIDES; side++)
    {
      sum_whole (diff, side);
      if (comparison.matching.profiles[side]->quality.hz_asked)
        continue;
      forget_time (&diff->whole, 1, side);
      forget_time (diff->objects.items, diff->objects.count, side);
      forget_time (diff->functions.items, diff->functions.count, side);
    }
  sort_changes (diff->objects.items, diff->objects.count);
  sort_changes (diff->functions.items, diff->functions.count);
  free (sums[OLD]);
  free (sums[NEW]);
  diff->matching = comparison.matching;
  diff->whole.function[OLD] = diff->whole.function[NEW] = NO_INDEX;
  return diff;
}

static void
free_changes (struct change *changes, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      free (changes[i].name);
      free (changes[i].label);
    }
  free (changes);
}

void
diff_free (struct diff *diff)
{
  if (!diff)
    return;
  free_changes (diff->objects.items, diff->objects.count);
  free_changes (diff->functions.items, diff->functions.count);
  matching_free (&diff->matching);
  free (diff);
}

/* Sums of the same samples in another order differ in their last bits.  */
static double
difference (double old, double new)
{
  return fabs (new - old) < 0.5e-9 + 1e-12 * old ? 0 : new - old;
}

double
change_in_seconds (const struct change *change)
{
  return difference (change->side[OLD].self_seconds,
                     change->side[NEW].self_seconds);
}

double
change_in_total (const struct change *change)
{
  return difference (change->side[OLD].total_seconds,
                     change->side[NEW].total_seconds);
}

bool
calls_compare (const struct change *change)
{
  return change->side[OLD].counting != NOT_COUNTED
         && change->side[OLD].counting == change->side[NEW].counting;
}

int64_t
change_in_calls (const struct change *change)
{
  return calls_compare (change)
             ? (int64_t)(change->side[NEW].calls - change->side[OLD].calls)
             : 0;
}

bool
has_changed (const struct change *change)
{
  return fabs (change_in_seconds (change)) > 0
         || fabs (change_in_total (change)) > 0 || change_in_calls (change)
         || change->side[OLD].present != change->side[NEW].present;
}

static double
percent_of (double growth, double base)
{
  if (base > 0)
    return 100 * growth / base;
  return growth > 0 ? INFINITY : 0;
}

double
growth_in_calls (const struct diff *diff, const struct change *change)
{
  uint64_t before = change->side[OLD].calls;
  return percent_of (change_in_calls (change),
                     before ? before : diff->whole.side[OLD].calls);
}

double
growth_in_time (const struct diff *diff, const struct change *change)
{
  return percent_of (change_in_seconds (change),
                     diff->whole.side[OLD].self_seconds);
}
