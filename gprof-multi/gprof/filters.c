/* Which rows and arcs the symspecs name.  */

#include "gprof-multi/gprof/steps.h"

#include <stdlib.h>
#include <string.h>

static bool
matches (const struct graph *graph, const struct symspec *spec, uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  struct symspec_subject subject
      = { row->symbol,
          row->name,
          row->label,
          row->label,
          &graph->profile->objects.items[row->object],
          row->place,
          row->declared_line };
  return symspec_matches (spec, &subject);
}

/* Rows in succession that one symspec names, and the last row they cover.  */
struct run
{
  uint32_t first;
  uint32_t last;
  const struct choice *choice;
};

typedef VECTOR (struct run) run_list;

/* Add the runs of SPEC, a part of CHOICE; false if there is none. */
static bool
find_runs (const struct graph *graph, const struct symspec *spec,
           const struct choice *choice, run_list *runs)
{
  size_t before = runs->count;
  for (uint32_t i = 0; i < graph->rows.count; i++)
    if (matches (graph, spec, i))
      {
        if (runs->count == before
            || runs->items[runs->count - 1].last != i - 1)
          *VECTOR_ADD (runs) = (struct run){ i, i, choice };
        runs->items[runs->count - 1].last = i;
      }
  if (runs->count == before && !graph->dialect->forgets_idle_includes)
    symspec_explain (spec, graph->profile);
  return runs->count > before;
}

static int
by_first_row (const void *context, uint32_t left, uint32_t right)
{
  const struct run *runs = context;
  return COMPARE (runs[left].first, runs[right].first);
}

/* gprof keeps each set of a filter as ranges of addresses.  A function's
   range takes in its lines, and a range ends where the next one starts.  */
static void
treat_as_ranges (const struct graph *graph, run_list *runs)
{
  uint32_t *order = sorted_indexes (runs->count, by_first_row, runs->items);
  struct run *before = NULL;
  for (size_t i = 0; i < runs->count; i++)
    {
      struct run *run = &runs->items[order[i]];
      if (graph_row (graph, run->last)->kind != ROW_LINE)
        while (run->last + 1 < graph->rows.count
               && graph_row (graph, run->last + 1)->kind == ROW_LINE)
          run->last++;
      if (before && before->last >= run->first)
        before->last = run->first - (before->first < run->first);
      before = run;
    }
  free (order);
}

/* Fill FILTER's set of included rows, or that of excluded ones.  */
static void
fill_set (struct graph *graph, const run_list *all, unsigned filter,
          bool excludes)
{
  run_list runs = { 0 };
  for (size_t i = 0; i < all->count; i++)
    {
      const struct choice *choice = all->items[i].choice;
      if ((choice->filters & filter) && choice->excludes == excludes)
        *VECTOR_ADD (&runs) = all->items[i];
    }
  if (graph->dialect->keeps_ranges)
    treat_as_ranges (graph, &runs);
  for (size_t i = 0; i < runs.count; i++)
    for (uint32_t at = runs.items[i].first; at <= runs.items[i].last; at++)
      {
        struct row *row = graph_row (graph, at);
        *(excludes ? &row->excluded : &row->included) |= filter;
      }
  free (runs.items);
}

void
graph_apply_filters (struct graph *graph)
{
  static char *const hooks[]
      = { "mcount",        "_mcount",           "__mcount",
          "_gprof_mcount", "__mcount_internal", "__mcleanup" };
  static const struct choice of_hooks
      = { .filters = PART_FLAT | PART_GRAPH | PART_TIME, .excludes = true };
  run_list runs = { 0 };
  for (size_t i = 0; i < graph->options->choices.count; i++)
    {
      const struct choice *choice = &graph->options->choices.items[i];
      bool found = find_runs (graph, &choice->spec, choice, &runs);
      if (!choice->filters)
        find_runs (graph, &choice->callee, choice, &runs);
      if (choice->excludes
          || (!found && graph->dialect->forgets_idle_includes))
        continue;
      graph->narrowed |= choice->filters;
      graph->narrows_arcs |= !choice->filters;
    }
  for (size_t i = 0; graph->dialect->ignores_hooks && i < COUNT_OF (hooks);
       i++)
    find_runs (graph, &(struct symspec){ .text = hooks[i], .name = hooks[i] },
               &of_hooks, &runs);
  for (unsigned filter = PART_FLAT; filter <= PART_TIME; filter *= 2)
    {
      fill_set (graph, &runs, filter, false);
      fill_set (graph, &runs, filter, true);
    }
  free (runs.items);
}

bool
graph_keeps_arc (const struct graph *graph, uint32_t caller, uint32_t callee)
{
  bool kept = !graph->narrows_arcs;
  for (size_t i = 0; i < graph->options->choices.count; i++)
    {
      const struct choice *choice = &graph->options->choices.items[i];
      if (choice->filters)
        continue;
      bool is_named = matches (graph, &choice->spec, caller)
                      && matches (graph, &choice->callee, callee);
      if (is_named && !choice->excludes)
        return true;
      kept &= !is_named;
    }
  return kept;
}
