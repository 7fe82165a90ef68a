#include "gprof-multi/report/path_rows.h"

#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/path.h"
#include "gprof-multi/support/text.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

char *
place_text (struct source_place place)
{
  if (!place.file)
    return xstrdup ("");
  char *text = escape_text (path_end (place.file, 1), "");
  append (&text, ":%" PRIu32, place.line);
  return text;
}

static bool
is_start_up (const struct profile *profile, const struct hot_spot *step)
{
  const struct function *function = &profile->functions.items[step->function];
  const char *object = profile->objects.items[function->object].label;
  return !strcmp (function->symbol, "_start")
         || !fnmatch ("libc.so*", object, 0)
         || !fnmatch ("libpthread*", object, 0)
         || !fnmatch ("__libc_start*", function->symbol, 0);
}

void
path_trim (const struct profile *profile, hot_spots *path)
{
  size_t first = 0;
  while (first + 1 < path->count && is_start_up (profile, &path->items[first]))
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
      if (profile->functions.items[steps[i].function].is_nameless
          || (i && steps[i - 1].function == steps[i].function))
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
  size_t place_width = 0;
  for (size_t i = 0; i < rows && i < path->count; i++)
    {
      char *place = place_text (path->items[order[i]].place);
      place_width = MAX (place_width, text_columns (place));
      is_shown[order[i]] = true;
      free (place);
    }
  place_width = MIN (place_width, sheet->screen->columns / 3);

  for (size_t i = 0, skipped = 0; i < path->count; i++)
    {
      if (!is_shown[i])
        {
          skipped++;
          continue;
        }
      char *place = place_text (path->items[i].place);
      char *figures = xasprintf ("%5.1f%%  ",
                                 sheet_share (sheet, path->items[i].seconds));
      if (place_width)
        append (&figures, "%-*s  ", (int)place_width, place);
      if (skipped)
        append (&figures, "(%zu more) > ", skipped);
      sheet_row (sheet, STYLE_PLAIN, figures, path->items[i].function, "");
      skipped = 0;
      free (figures);
      free (place);
    }
  free (is_shown);
  free (order);
  free (worth);
}
