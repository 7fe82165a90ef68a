/* What each section lists, and in which order.  The sort is stable, so a
   list that starts out by name keeps names as its last key.  */

#include "gprof-multi/gprof/steps.h"

#include <stdlib.h>
#include <string.h>

static int
by_name (const void *context, uint32_t left, uint32_t right)
{
  const struct graph *graph = context;
  const struct row *a = graph_row (graph, left), *b = graph_row (graph, right);
  return graph->dialect->sorts_by_symbol ? strcmp (a->symbol, b->symbol)
                                         : strcmp (a->label, b->label);
}

static int
by_own_time (const void *graph, uint32_t left, uint32_t right)
{
  const struct row *a = graph_row (graph, left), *b = graph_row (graph, right);
  int order = COMPARE (b->listed, a->listed);
  return order ? order : COMPARE (b->calls, a->calls);
}

static int
more_graph_time (const struct row *a, const struct row *b)
{
  return COMPARE (b->graph_self + b->graph_children,
                  a->graph_self + a->graph_children);
}

static int
by_entry (const void *graph, uint32_t left, uint32_t right)
{
  const struct row *a = graph_row (graph, left), *b = graph_row (graph, right);
  int order = more_graph_time (a, b);
  if (order)
    return order;
  if (a->kind == ROW_CYCLE || b->kind == ROW_CYCLE)
    return COMPARE (b->kind == ROW_CYCLE, a->kind == ROW_CYCLE);
  order = COMPARE (a->symbol[0] == '_', b->symbol[0] == '_');
  return order ? order : COMPARE (b->calls, a->calls);
}

static int
by_member (const void *graph, uint32_t left, uint32_t right)
{
  const struct row *a = graph_row (graph, left), *b = graph_row (graph, right);
  int order = more_graph_time (a, b);
  return order ? order
               : COMPARE (b->calls + b->self_calls, a->calls + a->self_calls);
}

static int
by_parent (const void *context, uint32_t left, uint32_t right)
{
  const struct graph *graph = context;
  const struct edge *a = &graph->edges.items[left];
  const struct edge *b = &graph->edges.items[right];
  int order = COMPARE (b->caller == b->callee, a->caller == a->callee);
  if (!order)
    order = COMPARE (edge_is_inner (graph, b), edge_is_inner (graph, a));
  if (!order)
    order = COMPARE (a->self + a->children, b->self + b->children);
  return order ? order : COMPARE (a->calls, b->calls);
}

static int
by_child (const void *graph, uint32_t left, uint32_t right)
{
  return -by_parent (graph, left, right);
}

/* This is no true order when only some rows have files, but it is gprof's. */
static int
by_place (const void *graph, uint32_t left, uint32_t right)
{
  const struct row *a = graph_row (graph, left), *b = graph_row (graph, right);
  int order = COMPARE (a->object, b->object);
  if (!order && a->place.file && b->place.file)
    {
      order = strcmp (a->place.file, b->place.file);
      if (!order)
        order = COMPARE (a->place.line, b->place.line);
    }
  return order ? order : COMPARE (a->address, b->address);
}

static void
sort_groups (const struct graph *graph, const struct groups *groups,
             size_t count, index_order *order)
{
  for (uint32_t i = 0; i < count; i++)
    sort_indexes (groups->items + groups->starts[i], group_size (groups, i),
                  order, graph);
}

static bool
has_own_figures (const struct graph *graph, const struct row *row)
{
  return graph->options->unused || row->calls || row->listed != 0;
}

static void
list_flat (struct graph *graph, const uint32_t *named)
{
  for (uint32_t i = 0; i < graph->first_cycle; i++)
    {
      const struct row *row = graph_row (graph, named[i]);
      if (has_own_figures (graph, row)
          && row_is_listed (graph, row, PART_FLAT))
        *VECTOR_ADD (&graph->flat) = named[i];
      double per_call = (row->self + row->children) / (double)row->calls;
      if (row->calls && per_call > graph->most_per_call)
        graph->most_per_call = per_call;
    }
  sort_indexes (graph->flat.items, graph->flat.count, by_own_time, graph);
}

static bool
has_entry (const struct graph *graph, uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  if (!row->is_shown
      || (graph->options->by_line && row->kind != ROW_FUNCTION
          && (row->kind != ROW_CYCLE || graph->dialect->omits_bare_callers)))
    return false;
  if (graph->options->unused || row->calls || row->self_calls
      || row->graph_self != 0 || row->graph_children != 0)
    return true;
  /* Under a time filter, a row without time is of no interest.  */
  if (graph->dialect->omits_bare_callers
      || (graph->is_measured && (graph->narrowed & PART_TIME)))
    return false;
  return row->kind == ROW_CYCLE || group_size (&graph->parents, index)
         || group_size (&graph->children, index);
}

static void
list_entries (struct graph *graph, const uint32_t *named)
{
  index_list *entries = &graph->entries;
  for (uint32_t i = 0; i < graph->rows.count; i++)
    if (i >= graph->first_cycle || named[i] < graph->node_count)
      *VECTOR_ADD (entries) = i < graph->first_cycle ? named[i] : i;
  sort_indexes (entries->items, entries->count, by_entry, graph);
  size_t kept = 0;
  for (uint32_t i = 0; i < entries->count; i++)
    {
      struct row *row = graph_row (graph, entries->items[i]);
      row->number = i + 1;
      if (has_entry (graph, entries->items[i]))
        entries->items[kept++] = entries->items[i];
      else if (!graph->dialect->omits_bare_callers)
        row->is_shown = false;
    }
  entries->count = kept;
}

static void
list_index (struct graph *graph, const uint32_t *named)
{
  for (uint32_t i = 0; i < graph->first_cycle; i++)
    {
      const struct row *row = graph_row (graph, named[i]);
      if (named[i] < graph->node_count && !row->is_hidden
          && (has_own_figures (graph, row)
              || (row->is_shown && !graph->dialect->omits_bare_callers)))
        *VECTOR_ADD (&graph->index) = named[i];
    }
  for (uint32_t i = graph->first_cycle; i < graph->rows.count; i++)
    *VECTOR_ADD (&graph->index) = i;
}

void
graph_order (struct graph *graph)
{
  uint32_t *named = sorted_indexes (graph->first_cycle, by_name, graph);
  list_flat (graph, named);
  if (graph->has_arcs)
    {
      list_entries (graph, named);
      list_index (graph, named);
    }
  free (named);
  sort_groups (graph, &graph->parents, graph->node_count, by_parent);
  sort_groups (graph, &graph->children, graph->node_count, by_child);
  sort_groups (graph, &graph->members, graph->rows.count - graph->first_cycle,
               by_member);
}

index_list
graph_counted_rows (const struct graph *graph)
{
  index_list rows = { 0 };
  for (uint32_t i = 0; i < graph->first_cycle; i++)
    {
      const struct row *row = graph_row (graph, i);
      if ((row->is_counted || group_size (&graph->blocks_of_row, i))
          && row_is_listed (graph, row, PART_COUNTS))
        *VECTOR_ADD (&rows) = i;
    }
  sort_indexes (rows.items, rows.count, by_place, graph);
  return rows;
}
