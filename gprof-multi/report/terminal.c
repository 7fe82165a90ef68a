#include "gprof-multi/report/terminal.h"

#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/report/path_rows.h"
#include "gprof-multi/support/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum
{
  MOST_FUNCTIONS = 100,
  MOST_ENTRIES = 50,
  MOST_ARCS = 8 /* On each side of an entry.  */
};

static int
by_weight (const void *context, uint32_t left, uint32_t right)
{
  const struct arc *a = (const struct arc *)context + left;
  const struct arc *b = (const struct arc *)context + right;
  return COMPARE (b->seconds, a->seconds) ?: COMPARE (b->calls, a->calls);
}

static int
calls_width (const struct sheet *sheet)
{
  return sheet->has_calls ? 11 : 0;
}

/* A row of the call graph.  CALLS is NULL if they are not counted.  */
static void
print_row (struct sheet *sheet, enum style style, double total, double self,
           const uint64_t *calls, double period, const char *mark,
           uint32_t function)
{
  char *figures = xasprintf ("%5.1f%% %5.1f%% ", sheet_share (sheet, self),
                             sheet_share (sheet, total));
  if (!calls)
    append (&figures, "%*s", calls_width (sheet), "");
  else if (period > 0)
    append (&figures, "%11.0f", (double)*calls / period);
  else
    append (&figures, "%11" PRIu64, *calls);
  append (&figures, "  %s", mark);
  sheet_row (sheet, style, figures, function, "");
  free (figures);
}

/* The arcs into FUNCTION, or else those out of it.  */
static size_t
print_arcs (struct sheet *sheet, uint32_t function, bool into, size_t rows,
            double period)
{
  const struct arc *arcs = sheet->profile->arcs.items;
  index_list found = { 0 };
  for (uint32_t i = 0; i < sheet->profile->arcs.count; i++)
    if ((into ? arcs[i].callee : arcs[i].caller) == function
        && (arcs[i].calls || arcs[i].seconds > 0))
      *VECTOR_ADD (&found) = i;
  sort_indexes (found.items, found.count, by_weight, arcs);
  size_t shown = found.count > rows && rows ? rows - 1 : found.count * !!rows;
  for (size_t i = 0; i < shown; i++)
    {
      const struct arc *arc = &arcs[found.items[i]];
      print_row (sheet, STYLE_PLAIN, arc->seconds, arc->self_seconds,
                 arc->counted ? &arc->calls : NULL, period,
                 into ? "  from " : "  to ", into ? arc->caller : arc->callee);
    }
  bool has_more = rows && shown < found.count;
  if (has_more)
    screen_line (sheet->out, sheet->screen, STYLE_FAINT, "%*s%s %zu more",
                 18 + calls_width (sheet), "", into ? "from" : "to",
                 found.count - shown);
  free (found.items);
  return shown + has_more;
}

static char *
graph_heading (const struct sheet *sheet, const char *calls)
{
  return xasprintf ("  self  total %*s  ", calls_width (sheet),
                    sheet->has_calls ? calls : "");
}

size_t
print_callers (struct sheet *sheet, uint32_t function, size_t rows,
               double period)
{
  char *heading = graph_heading (sheet, "calls/s");
  append (&heading, "callers of ");
  sheet_row (sheet, STYLE_HEADING, heading, function, "");
  free (heading);
  return 1 + print_arcs (sheet, function, true, rows - 1, period);
}

static void
print_rest (struct sheet *sheet, size_t count, size_t shown,
            const char *option)
{
  if (count > shown)
    screen_line (sheet->out, sheet->screen, STYLE_FAINT,
                 "%zu more function%s; %s shows all, in gprof's layout",
                 count - shown, plural (count - shown), option);
}

void
print_short_sections (struct sheet *sheet)
{
  const struct profile *profile = sheet->profile;
  index_list functions = functions_in_order (profile, BY_SELF);
  const struct function *all = profile->functions.items;
  while (functions.count && !all[functions.items[functions.count - 1]].calls
         && all[functions.items[functions.count - 1]].self_seconds <= 0)
    functions.count--;
  fputs ("Flat profile:\n\n", sheet->out);
  print_functions (sheet, &functions, MOST_FUNCTIONS, 0, NULL);
  print_rest (sheet, functions.count, MOST_FUNCTIONS, "-p");
  free (functions.items);

  functions = functions_in_order (profile, BY_TOTAL);
  fputs ("\nCall graph:\n\n", sheet->out);
  char *heading = graph_heading (sheet, "calls");
  screen_line (sheet->out, sheet->screen, STYLE_HEADING,
               "%sfunction, its callers and its callees", heading);
  free (heading);
  for (size_t i = 0; i < functions.count && i < MOST_ENTRIES; i++)
    {
      uint32_t index = functions.items[i];
      const struct function *function = &profile->functions.items[index];
      if (is_start_up (function))
        continue;
      print_row (sheet, STYLE_HEADING, function->total_seconds,
                 function->self_seconds,
                 function->counting ? &function->calls : NULL, 0, "", index);
      print_arcs (sheet, index, true, MOST_ARCS, 0);
      print_arcs (sheet, index, false, MOST_ARCS, 0);
      putc ('\n', sheet->out);
    }
  print_rest (sheet, functions.count, MOST_ENTRIES, "-q");
  free (functions.items);
}
