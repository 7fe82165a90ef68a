/* Rows and edges from the functions and arcs of a profile.  */

#include "gprof-multi/gprof/steps.h"

#include <stdlib.h>
#include <string.h>

static const char hidden_label[] = "<static>";

static struct sort_key
by_address (const void *functions, uint32_t index)
{
  const struct function *function = (const struct function *)functions + index;
  return (struct sort_key){ { function->object, function->address } };
}

/* The line of FUNCTION's first instruction, as in gprof, unless that is of
   code inlined from another file.  */
static struct source_place
place_of (const struct function *function)
{
  const char *first = function->first_line.file,
             *own = function->declared.file;
  return own && (!first || strcmp (first, own) != 0) ? function->declared
                                                     : function->first_line;
}

static void
add_function (struct graph *graph, const struct function *function,
              bool needs_place)
{
  const struct profile_object *object
      = &graph->profile->objects.items[function->object];
  struct row row = {
    .symbol = function->symbol,
    .name = function->name,
    .label = function->label,
    .address = function->address,
    .declared_line = function->declared.line,
    .object = function->object,
    .is_local = function->is_local && !function->is_nameless,
    .is_counted
    = function->counting != NOT_COUNTED
      || (object->instrumented && !graph->profile->by_thread
          && function->total_seconds == 0 && function->self_seconds == 0),
    .is_counted_at_symbol = function->counting == COUNTED_AT_SYMBOL,
    .listed = function->self_seconds,
    .self = function->self_seconds,
  };
  /* The index gives the files of the executable's static functions.  */
  if (needs_place || (row.is_local && object->is_executable))
    row.place = place_of (function);
  row.is_hidden = row.is_local && graph->options->no_static;
  graph->is_any_counted_at_symbol |= row.is_counted_at_symbol;
  graph_add_row (graph, row);
}

/* Return the row of each function.  */
static uint32_t *
add_functions (struct graph *graph)
{
  const struct function *functions = graph->profile->functions.items;
  size_t count = graph->profile->functions.count;
  uint32_t *order = all_indexes (count);
  sort_keyed (order, count, by_address, NULL, functions);
  uint32_t *row_of = xcalloc (count, sizeof *row_of);
  bool needs_places = graph_needs_places (graph);
  for (uint32_t i = 0; i < count; i++)
    {
      row_of[order[i]] = i;
      add_function (graph, &functions[order[i]], needs_places);
    }
  free (order);
  graph->node_count = (uint32_t)count;

  /* A caller has run, so its own calls are unknown rather than none.  */
  for (size_t i = 0; i < graph->profile->arcs.count; i++)
    {
      const struct arc *arc = &graph->profile->arcs.items[i];
      if (arc->calls && functions[arc->caller].counting == NOT_COUNTED)
        graph_row (graph, row_of[arc->caller])->is_counted = false;
    }
  return row_of;
}

/* Return the edge of each arc, or NO_INDEX for one that is dropped.  */
static uint32_t *
add_edges (struct graph *graph)
{
  const struct profile *profile = graph->profile;
  uint32_t *edge_of = xcalloc (profile->arcs.count, sizeof *edge_of);
  for (size_t i = 0; i < profile->arcs.count; i++)
    {
      const struct arc *arc = &profile->arcs.items[i];
      struct edge edge = { .caller = graph->row_of[arc->caller],
                           .callee = graph->row_of[arc->callee] };
      edge_of[i] = NO_INDEX;
      if (!graph_keeps_arc (graph, edge.caller, edge.callee))
        continue;
      if (graph->is_measured)
        {
          edge.self = arc->self_seconds;
          edge.children = arc->seconds - arc->self_seconds;
        }
      edge_of[i] = (uint32_t)graph->edges.count;
      *VECTOR_ADD (&graph->edges) = edge;
      graph_count_calls (graph, edge_of[i], arc->calls);
    }
  return edge_of;
}

/* Sum up the flat profile.  What -a hides becomes one row.  */
static void
total_flat (struct graph *graph)
{
  struct row hidden = { .symbol = hidden_label,
                        .label = hidden_label,
                        .kind = ROW_LINE,
                        .included = PART_FLAT };
  for (uint32_t i = 0; i < graph->rows.count; i++)
    {
      struct row *row = graph_row (graph, i);
      double listed = row_passes (graph, row, PART_FLAT) ? row->listed : 0;
      graph->flat_total += listed;
      if (row->is_hidden)
        {
          hidden.listed += listed;
          row->label = hidden_label;
          row->place.file = NULL;
        }
    }
  if (hidden.listed > 0)
    graph_add_row (graph, hidden);
}

static void
describe_samples (struct graph *graph)
{
  const struct profile *profile = graph->profile;
  const struct classic_data *classic = graph->classic;
  graph->rate = 1;
  graph->sample_bytes = 1;
  graph->has_samples = !classic || classic->histograms.count;
  graph->has_arcs = !classic || classic->arcs.count || profile->arcs.count;
  if (profile->samples)
    graph->sample_size = profile->seconds / (double)profile->samples;
  else if (profile->quality.hz_asked)
    graph->sample_size = 1.0 / profile->quality.hz_asked;
  if (classic && classic->histograms.count)
    {
      const struct classic_range *range = &classic->histograms.items->range;
      graph->unit = range->unit;
      graph->sample_bytes = (uint64_t)(2 * histogram_scale (range) + 0.5);
    }
}

void
graph_from_profile (struct graph *graph)
{
  describe_samples (graph);
  graph->row_of = add_functions (graph);
  struct map lines = { 0 };
  if (graph->options->by_line)
    graph_add_line_rows (graph, &lines);
  graph_apply_filters (graph);
  uint32_t *edge_of = add_edges (graph);
  if (graph->options->by_line)
    graph_add_edge_lines (graph, &lines, edge_of);
  map_free (&lines);
  total_flat (graph);
  free (edge_of);
}
