/* The flat profile.  */

#include "gprof-multi/gprof/print/sections.h"
#include "gprof-multi/support/escape.h"

#include <stdlib.h>

struct prefix
{
  char letter;
  double factor;
};

static struct prefix
choose_prefix (const struct printer *to)
{
  static const struct prefix prefixes[]
      = { { 'T', 1e-12 }, { 'G', 1e-9 }, { 'M', 1e-6 }, { 'K', 1e-3 },
          { ' ', 1 },     { 'm', 1e3 },  { 'u', 1e6 },  { 'n', 1e9 },
          { 'p', 1e12 },  { 'f', 1e15 }, { 'a', 1e18 } };
  char fixed = to->layout->fixed_prefix;
  struct prefix fallback = prefixes[0];
  for (size_t i = 0; i < COUNT_OF (prefixes); i++)
    {
      double most
          = prefixes[i].factor * (to->graph->most_per_call / to->graph->rate);
      if (fixed ? prefixes[i].letter == fixed : most >= 1 && most < 1000)
        return prefixes[i];
      if (prefixes[i].letter == to->graph->dialect->idle_prefix)
        fallback = prefixes[i];
    }
  return fallback;
}

static void
print_heading (const struct printer *to, struct prefix prefix)
{
  const struct graph *graph = to->graph;
  char *unit = escape_text (graph->unit.name, "");
  if (to->layout->has_titles)
    fprintf (to->out, "Flat profile:\n\nEach sample counts as %.*g %s.\n",
             graph->is_measured ? 3 : 6, graph->sample_size, unit);
  else
    print_granularity (to, graph->flat_total, unit);
  if (graph->flat_total <= 0)
    put_text (to, " no time accumulated\n\n");
  char letter = graph->unit.letter > ' ' && graph->unit.letter <= '~'
                    ? graph->unit.letter
                    : '?';
  fprintf (to->out,
           "  %%   cumulative   self              self     total           \n"
           " time %9.9s  %8.8s    calls  %c%c/call  %c%c/call  name    \n",
           unit, unit, prefix.letter, letter, prefix.letter, letter);
  free (unit);
}

static void
put_per_call (const struct printer *to, const struct row *row, double time,
              struct prefix prefix)
{
  put_blanks (to, 1);
  put_fixed (to, prefix.factor * time / to->graph->rate / (double)row->calls,
             8, 2);
}

bool
print_flat (const struct printer *to)
{
  const struct graph *graph = to->graph;
  const struct layout *layout = to->layout;
  struct prefix prefix = choose_prefix (to);
  double total = graph->flat_total > 0 ? graph->flat_total : 1, so_far = 0;
  print_heading (to, prefix);
  for (size_t i = 0; i < graph->flat.count; i++)
    {
      const struct row *row = graph_row (graph, graph->flat.items[i]);
      prefetch_rows (graph, &graph->flat, i);
      so_far += row->listed;
      put_fixed (to, 100 * row->listed / total, layout->percent_width,
                 layout->percent_decimals);
      put_time (to, so_far, 15 - layout->percent_width);
      put_time (to, row->listed, 8);
      if (row->calls)
        {
          put_blanks (to, 1);
          put_count (to, row->calls, 8);
          put_per_call (to, row, row->self, prefix);
          put_per_call (to, row, row->self + row->children, prefix);
        }
      put_blanks (to, row->calls ? 2 : 29);
      if (layout->has_titles)
        {
          put_name (to, row);
          put_mark (to, row);
        }
      else
        put_label (to, row, true);
      put_text (to, "\n");
    }
  if (!to->options->brief)
    explain_flat (to);
  note_marks (to);
  return true;
}
