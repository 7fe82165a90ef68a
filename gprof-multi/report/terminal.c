#include "gprof-multi/report/terminal.h"

#include "gprof-multi/analysis/summary.h"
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

/* A row of the call graph.  CALLS is NULL if they are not counted.  */
static void
print_row (struct sheet *sheet, enum style style, double total, double self,
           const uint64_t *calls, double period, const char *mark,
           uint32_t function)
{
  char *figures = xasprintf ("%5.1f%% %5.1f%% ", sheet_share (sheet, self),
                             sheet_share (sheet, total));
  if (!calls)
    append (&figures, "%11s", "");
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
    screen_line (sheet->out, sheet->screen, STYLE_FAINT, "%29s%s %zu more", "",
                 into ? "from" : "to", found.count - shown);
  free (found.items);
  return shown + has_more;
}

size_t
print_callers (struct sheet *sheet, uint32_t function, size_t rows,
               double period)
{
  return print_arcs (sheet, function, true, rows, period);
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
  screen_line (sheet->out, sheet->screen, STYLE_HEADING, "Flat profile:\n");
  print_functions (sheet, &functions, MOST_FUNCTIONS, 0);
  print_rest (sheet, functions.count, MOST_FUNCTIONS, "-p");
  free (functions.items);

  functions = functions_in_order (profile, BY_TOTAL);
  putc ('\n', sheet->out);
  screen_line (sheet->out, sheet->screen, STYLE_HEADING, "Call graph:\n");
  screen_line (
      sheet->out, sheet->screen, STYLE_HEADING,
      "  self  total       calls  function, its callers and its callees");
  for (size_t i = 0; i < functions.count && i < MOST_ENTRIES; i++)
    {
      uint32_t index = functions.items[i];
      const struct function *function = &profile->functions.items[index];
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
