#include "gprof-multi/report/path_rows.h"

#include "gprof-multi/support/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool
is_start_up (const struct function *function)
{
  static const char *const patterns[]
      = { "_start", "__libc_start_*", "start_thread", "thread_start",
          "clone",  "clone3",         "__clone*",     "__GI___clone*" };
  for (size_t i = 0; i < COUNT_OF (patterns); i++)
    if (fnmatch (patterns[i], function->symbol, 0) == 0)
      return true;
  return false;
}

static uint32_t
object_of (const struct profile *profile, const struct hot_spot *step)
{
  return profile->functions.items[step->function].object;
}

/* The object of the first line of the user's on PATH, or NO_INDEX.  */
static uint32_t
first_own_object (const struct profile *profile, const hot_spots *path)
{
  for (size_t i = 0; i < path->count; i++)
    {
      const struct hot_spot *it = &path->items[i];
      if (it->place.file && is_own_code (profile, it->function, it->place))
        return object_of (profile, it);
    }
  return NO_INDEX;
}

/* Whether STEP is on the way to the user's code, whose first line is in
   OWN_OBJECT.  Code there that has no line is the compiler's, as Rust's "main"
   is.  */
static bool
is_prelude (const struct profile *profile, const struct hot_spot *step,
            uint32_t own_object)
{
  const struct function *function = &profile->functions.items[step->function];
  if (is_start_up (function) || is_outside (profile, step->function))
    return true;
  if (own_object == NO_INDEX)
    return !fnmatch ("libc.so*",
                     profile->objects.items[function->object].label, 0);
  return !is_own_code (profile, step->function, step->place)
         || (!step->place.file && function->object == own_object);
}

void
path_trim (const struct profile *profile, hot_spots *path)
{
  uint32_t own_object = first_own_object (profile, path);
  size_t first = 0;
  while (first + 1 < path->count
         && is_prelude (profile, &path->items[first], own_object))
    first++;
  path->count -= first;
  if (first)
    memmove (path->items, path->items + first,
             path->count * sizeof *path->items);
}

/* How much each step tells.  First come the end of the path and the call by
   which it leaves the user's code, then the user's frames from the innermost
   out, and the frames at which much time turns off.  */
static double *
weigh_steps (const struct profile *profile, const hot_spots *path)
{
  const struct hot_spot *steps = path->items;
  double *worth = xcalloc (path->count, sizeof *worth);
  size_t last_own = path->count;
  for (size_t i = 0; i < path->count; i++)
    {
      bool is_own = is_own_code (profile, steps[i].function, steps[i].place);
      double next = i + 1 < path->count ? steps[i + 1].seconds : 0;
      worth[i] = 2 * is_own + 4 * (steps[i].seconds - next) / steps[0].seconds
                 + 0.1 * (double)i / (double)path->count;
      if (profile->functions.items[steps[i].function].is_nameless)
        worth[i] /= 4;
      last_own = is_own ? i : last_own;
    }
  worth[0] += 1;
  worth[path->count - 1] += 30;
  if (last_own < path->count)
    worth[last_own] += 20;
  if (last_own + 1 < path->count)
    worth[last_own + 1] += 1.9;
  return worth;
}

static int
by_worth (const void *context, uint32_t left, uint32_t right)
{
  const double *worth = context;
  return COMPARE (worth[right], worth[left]);
}

void
print_path (struct sheet *sheet, const hot_spots *path, size_t rows)
{
  double *worth = weigh_steps (sheet->profile, path);
  uint32_t *order = sorted_indexes (path->count, by_worth, worth);
  bool *is_shown = xcalloc (path->count, sizeof *is_shown);
  for (size_t i = 0; i < rows && i < path->count; i++)
    is_shown[order[i]] = true;

  row_list shown = { 0 };
  for (size_t i = 0, skipped = 0; i < path->count; i++)
    {
      const struct hot_spot *step = &path->items[i];
      if (!is_shown[i])
        {
          skipped++;
          continue;
        }
      char *figures
          = xasprintf ("%5.1f%%  ", sheet_share (sheet, step->seconds));
      if (skipped)
        append (&figures, "(%zu more) > ", skipped);
      *VECTOR_ADD (&shown) = (struct row){ figures, step->function,
                                           place_text (sheet, step->place) };
      skipped = 0;
    }
  sheet_rows (sheet, &shown);
  free (is_shown);
  free (order);
  free (worth);
}
