#include "gprof-multi/report/diff.h"

#include "gprof-multi/object/short_name.h"
#include "gprof-multi/report/trust.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The percentage of the run below which a terminal shows no change.  */
#define LEAST_CHANGE 1

static void
print_calls (FILE *out, const struct figures *figures)
{
  if (figures->counting == NOT_COUNTED)
    fprintf (out, " %11s", "-");
  else
    fprintf (out, " %11" PRIu64, figures->calls);
}

/* A change too small to show has no sign of its own.  */
static void
print_seconds (FILE *out, double seconds, bool is_change)
{
  if (isnan (seconds))
    fprintf (out, "%8s", "-");
  else if (is_change)
    fprintf (out, "%+8.3f", fabs (seconds) < 0.0005 ? 0 : seconds);
  else
    fprintf (out, "%8.3f", seconds);
}

static void
print_times (FILE *out, const struct change *change)
{
  print_seconds (out, change_in_seconds (change), true);
  for (enum side side = OLD; side < SIDES; side++)
    {
      putc (' ', out);
      print_seconds (out, change->side[side].self_seconds, false);
    }
  putc (' ', out);
  print_seconds (out, change_in_total (change), true);
}

static void
print_change_in_calls (FILE *out, const struct change *change)
{
  if (calls_compare (change))
    fprintf (out, " %+11" PRId64, change_in_calls (change));
  else
    fprintf (out, " %11s", "-");
}

static const char *
presence (const struct change *change)
{
  return !change->side[OLD].present   ? " (new)"
         : !change->side[NEW].present ? " (gone)"
                                      : "";
}

static void
print_row (FILE *out, const struct change *change)
{
  print_times (out, change);
  print_change_in_calls (out, change);
  print_calls (out, &change->side[OLD]);
  print_calls (out, &change->side[NEW]);
  fprintf (out, "  %s%s\n", change->label, presence (change));
}

static void
print_table (FILE *out, const char *kind, const struct change *changes,
             size_t count)
{
  fprintf (
      out,
      "Changes by %s, largest first:\n\n"
      "------ self seconds ------    total -------------- calls "
      "--------------\n"
      "  change      old      new   change      change         old         "
      "new  %s\n",
      kind, kind);
  size_t printed = 0;
  for (size_t i = 0; i < count; i++)
    if (has_changed (&changes[i]))
      {
        print_row (out, &changes[i]);
        printed++;
      }
  fputs (printed ? "\n" : "  nothing changed\n\n", out);
}

/* The table for a terminal, without the rows whose calls are the same and
   whose time differs by less than LEAST seconds.  */
static void
print_short_table (FILE *out, const struct screen *screen, const char *kind,
                   const struct change *changes, size_t count, double least)
{
  bool has_calls = false;
  for (size_t i = 0; i < count; i++)
    has_calls |= change_in_calls (&changes[i]) != 0;
  fprintf (out, "Changes by %s in seconds, largest first:\n\n", kind);
  screen_line (out, screen, STYLE_HEADING,
               "    self      old      new    total%s  %s",
               has_calls ? "       calls" : "", kind);
  size_t printed = 0, hidden = 0, taken = has_calls ? 49 : 37;
  for (size_t i = 0; i < count; i++)
    {
      const struct change *it = &changes[i];
      if (!has_changed (it))
        continue;
      if (!change_in_calls (it) && fabs (change_in_seconds (it)) < least
          && !(fabs (change_in_total (it)) >= least))
        {
          hidden++;
          continue;
        }
      print_times (out, it);
      if (has_calls)
        print_change_in_calls (out, it);
      char *label = fit_label (it->label, MAX (screen->columns, 70) - taken
                                              - strlen (presence (it)));
      fprintf (out, "  %s%s\n", label, presence (it));
      free (label);
      printed++;
    }
  if (hidden)
    screen_line (
        out, screen, STYLE_FAINT,
        "  %zu more changed by under %d%% of the run; a pipe gets them all",
        hidden, LEAST_CHANGE);
  fputs (printed || hidden ? "\n" : "  nothing changed\n\n", out);
}

/* Say what the run was, and why its figures may not compare.  */
static void
print_run (FILE *out, const struct screen *screen, const char *topic,
           const struct profile *profile)
{
  int indent = (int)strlen (topic);
  char *title = trust_title (profile, screen->columns - indent);
  screen_line (out, screen, STYLE_PLAIN, "%s%s", topic, title);
  free (title);
  string_list warnings = { 0 };
  trust_briefly (profile, screen->columns - indent, NULL, &warnings);
  for (size_t i = 0; i < warnings.count; i++)
    screen_line (out, screen, STYLE_WARNING, "%*s%s", indent, "",
                 warnings.items[i]);
  string_list_free (&warnings);
}

void
print_diff (FILE *out, const struct diff *diff, const struct screen *screen)
{
  const struct change *whole = &diff->whole;
  double before = whole->side[OLD].self_seconds;
  double now = whole->side[NEW].self_seconds;
  if (isnan (now - before))
    fputs ("Time: not measured in both runs", out);
  else
    fprintf (out, "Time: %.3f s before, %.3f s now", before, now);
  if (before > 0 && !isnan (now))
    fprintf (out, " (%+.1f%%)", growth_in_time (diff, whole));
  if (calls_compare (whole))
    fprintf (out, "\nCounted calls: %" PRIu64 " before, %" PRIu64 " now",
             whole->side[OLD].calls, whole->side[NEW].calls);
  putc ('\n', out);
  print_run (out, screen, "Old: ", diff->matching.profiles[OLD]);
  print_run (out, screen, "New: ", diff->matching.profiles[NEW]);
  putc ('\n', out);
  if (screen->is_terminal)
    {
      double least = fmax (before, now) * LEAST_CHANGE / 100;
      print_short_table (out, screen, "function", diff->functions.items,
                         diff->functions.count, least);
      print_short_table (out, screen, "object", diff->objects.items,
                         diff->objects.count, least);
    }
  else
    {
      print_table (out, "function", diff->functions.items,
                   diff->functions.count);
      print_table (out, "object", diff->objects.items, diff->objects.count);
    }
  fputs ("A \"-\" stands for what was not measured, or not in both "
         "runs alike.\n\"new\" and \"gone\" mark what only one run called or "
         "sampled.\n",
         out);
  if (diff->has_unnamed)
    fputs ("<unnamed> sums the functions that cannot be matched, since one of "
           "two builds\nis gone or stripped.  Give the folder of its files or "
           "their debug files with\n--object-path.  A baseline that is saved "
           "with --format=pack needs neither.\n",
           out);
}

static void
put_sides (struct json *json, const struct change *change)
{
  for (enum side side = OLD; side < SIDES; side++)
    {
      const struct figures *figures = &change->side[side];
      json_open (json, side == OLD ? "old" : "new", '{');
      json_count_if (json, "calls", figures->counting, figures->calls);
      json_number (json, "self_seconds", figures->self_seconds);
      json_number (json, "total_seconds", figures->total_seconds);
      json_close (json, '}');
    }
  json_open (json, "change", '{');
  if (calls_compare (change))
    json_integer (json, "calls", change_in_calls (change));
  else
    json_null (json, "calls");
  json_number (json, "self_seconds", change_in_seconds (change));
  json_number (json, "total_seconds", change_in_total (change));
  json_close (json, '}');
}

static void
put_rows (struct json *json, const char *key, const struct change *changes,
          size_t count)
{
  json_open (json, key, '[');
  for (const struct change *change = changes; count--; change++)
    {
      json_open (json, NULL, '{');
      json_string (json, "name", change->name);
      json_string (json, "object", change->object);
      json_string (json, "in",
                   !change->side[OLD].present   ? "new"
                   : !change->side[NEW].present ? "old"
                                                : "both");
      put_sides (json, change);
      json_close (json, '}');
    }
  json_close (json, ']');
}

void
put_diff (struct json *json, const char *key, const struct diff *diff)
{
  json_open (json, key, '{');
  put_sides (json, &diff->whole);
  put_rows (json, "functions", diff->functions.items, diff->functions.count);
  put_rows (json, "objects", diff->objects.items, diff->objects.count);
  json_close (json, '}');
}
