#include "gprof-multi/report/top_screen.h"

#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/report/terminal.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  /* The title, the heading, the keys and a blank line.  */
  FIXED_ROWS = 4,
  OBJECT_ROWS = 2
};

static void
print_title (struct sheet *sheet, const struct top_view *view,
             const char *target, size_t processes, double period)
{
  const struct profile *profile = sheet->profile;
  char *text
      = xasprintf ("%zu process%s, ", processes, processes == 1 ? "" : "es");
  if (profile->quality.clock == GMON_CLOCK_WALL)
    append (&text, "wall time of %.1f threads", profile->run_seconds / period);
  else
    append (&text, "%.0f%% of a core", percent (profile->run_seconds, period));
  if (period >= 1.5)
    append (&text, " over %.0f s", period);
  if (profile->quality.is_paused)
    append (&text, ", recording is off");
  char *name = escape_text (target, "");
  screen_line (sheet->out, sheet->screen, STYLE_HEADING, "%s%s: %s",
               view->is_paused ? "[paused] " : "", text, name);
  free (name);
  free (text);
}

/* Return the selection's place in FUNCTIONS, which is not empty.  */
static size_t
update_selection (const struct profile *profile, struct top_view *view,
                  const index_list *functions)
{
  const struct function *all = profile->functions.items;
  size_t at = 0;
  for (size_t i = 0; view->selected && i < functions->count; i++)
    if (!strcmp (all[functions->items[i]].label, view->selected))
      at = i;
  at = MIN ((size_t)MAX ((long)at + view->move, 0), functions->count - 1);
  if (view->move || view->shows_callers)
    {
      free (view->selected);
      view->selected = xstrdup (all[functions->items[at]].label);
    }
  view->move = 0;
  return at;
}

/* Print at most ROWS lines, the heading not counted, and return how many.  */
static size_t
print_table (struct sheet *sheet, struct top_view *view, size_t rows,
             double period)
{
  index_list functions = functions_in_order (sheet->profile, view->order);
  if (!functions.count)
    {
      screen_line (sheet->out, sheet->screen, STYLE_PLAIN,
                   "Nothing ran in this time.");
      free (functions.items);
      return 0;
    }
  size_t at = update_selection (sheet->profile, view, &functions);
  uint32_t selected = functions.items[at];
  bool has_callers = view->shows_callers && rows > 4;
  size_t shown = MIN (functions.count, has_callers ? rows / 2 : rows);
  size_t first = at < shown ? 0 : at + 1 - shown;
  index_list part = { functions.items + first, shown, 0 };
  sheet->selected = sheet->screen->is_terminal ? selected + 1 : 0;
  print_functions (sheet, &part, shown, period, NULL);
  sheet->selected = 0;
  if (has_callers)
    {
      putc ('\n', sheet->out);
      shown++;
      shown += print_callers (sheet, selected, rows - shown, period);
    }
  free (functions.items);
  return shown;
}

void
print_top (struct sheet *sheet, struct top_view *view, const char *target,
           size_t processes, double period)
{
  static const char *const orders[]
      = { [BY_SELF] = "self", [BY_TOTAL] = "total", [BY_CALLS] = "calls" };
  size_t rows
      = MAX (sheet->screen->rows, FIXED_ROWS + OBJECT_ROWS + 1) - FIXED_ROWS;
  sheet->has_calls = view->has_calls |= sheet->has_calls;
  sheet->has_kernel = view->has_kernel |= sheet->has_kernel;
  print_title (sheet, view, target, processes, period);
  rows -= print_object_shares (sheet, OBJECT_ROWS);
  putc ('\n', sheet->out);
  rows -= print_table (sheet, view, rows, period);
  if (!sheet->screen->is_terminal)
    return;
  for (; rows; rows--)
    putc ('\n', sheet->out);
  screen_line (sheet->out, sheet->screen, STYLE_FAINT,
               "q quit  p pause  s sort (by %s)  up/down select  c callers",
               orders[view->order]);
}
