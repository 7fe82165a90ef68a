/* What the filters leave of each row, and times shared out by call count.
   The order of every sum is gprof's, so that roundings and ties are too.  */

#include "gprof-multi/gprof/steps.h"

/* Visit the edges of group INDEX through AT, newest first.  */
#define FOR_NEWEST_FIRST(at, groups, index)                                   \
  for (uint32_t at = (groups).starts[(index) + 1];                            \
       (at)-- > (groups).starts[index];)

/* Let WHOLE, the row INDEX or its cycle, inherit from the callers of INDEX.
   False if it has none outside WHOLE.  */
static bool
inherit (const struct graph *graph, struct row *whole, uint32_t index)
{
  bool is_called = false;
  FOR_NEWEST_FIRST (at, graph->parents, index)
  {
    const struct edge *edge = &graph->edges.items[graph->parents.items[at]];
    struct row *caller = graph_row (graph, edge->caller);
    if (graph_whole (graph, caller) == whole)
      continue;
    is_called = true;
    whole->is_shown |= caller->is_reached;
    if (whole->calls)
      whole->weight
          += caller->weight * ((double)edge->calls / (double)whole->calls);
  }
  return is_called;
}

static void
inherit_for_cycle (const struct graph *graph, struct row *cycle)
{
  bool is_called = false;
  FOR_GROUP (member, graph->members, cycle->cycle - 1)
  is_called |= inherit (graph, cycle, *member);
  FOR_GROUP (member, graph->members, cycle->cycle - 1)
  {
    graph_row (graph, *member)->is_shown = cycle->is_shown;
    graph_row (graph, *member)->weight = cycle->weight;
  }
  if (graph->dialect->omits_bare_callers)
    return;
  /* It is as a function that nothing calls.  */
  if (!is_called && !(graph->narrowed & PART_GRAPH))
    cycle->is_shown = true;
  if (cycle->weight == 0 && !(graph->narrowed & PART_TIME))
    cycle->weight = 1;
}

static bool
is_barred (const struct row *row, unsigned filter)
{
  return (row->excluded & filter) && !(row->included & filter);
}

static void
apply_filters (const struct graph *graph, struct row *row)
{
  row->is_reached = row->is_shown ? !is_barred (row, PART_GRAPH)
                                  : row_passes (graph, row, PART_GRAPH);
  row->is_shown = row->is_reached && !row->is_hidden;
  if (row->weight == 0)
    row->weight = row_passes (graph, row, PART_TIME);
  else if (is_barred (row, PART_TIME))
    row->weight = 0;
}

void
graph_weigh (struct graph *graph)
{
  uint32_t last_cycle = 0;
  for (uint32_t i = graph->node_count; i-- > 0;)
    {
      struct row *row = graph_row (graph, graph->finish_order[i]);
      if (!row->cycle)
        inherit (graph, row, graph->finish_order[i]);
      else if (row->cycle != last_cycle)
        inherit_for_cycle (graph, graph_whole (graph, row));
      last_cycle = row->cycle;
      apply_filters (graph, row);
    }
}

static void
take_from_callee (const struct graph *graph, struct edge *edge)
{
  struct row *caller = graph_row (graph, edge->caller);
  struct row *callee = graph_row (graph, edge->callee);
  const struct row *whole = graph_whole (graph, callee);
  if (!edge->calls || !whole->calls || edge_is_inner (graph, edge)
      || caller->weight == 0 || callee->weight == 0)
    return;
  double share = (double)edge->calls / (double)whole->calls;
  edge->self = whole->self * share;
  edge->children = whole->children * share;
  double time = edge->self + edge->children, weighed = time * caller->weight;
  edge->self *= caller->weight;
  edge->children *= caller->weight;
  caller->children += time;
  caller->graph_children += weighed;
  if (caller->cycle)
    {
      graph_whole (graph, caller)->children += time;
      graph_whole (graph, caller)->graph_children += weighed;
    }
}

void
graph_estimate (struct graph *graph)
{
  for (uint32_t i = graph->node_count; i-- > 0;)
    {
      struct row *row = graph_row (graph, graph->finish_order[i]);
      row->graph_self = row->self * row->weight;
      graph->graph_total += row->graph_self;
    }
  for (uint32_t i = graph->first_cycle; i < graph->rows.count; i++)
    {
      struct row *cycle = graph_row (graph, i);
      FOR_GROUP (member, graph->members, cycle->cycle - 1)
      if (graph_row (graph, *member)->weight != 0)
        cycle->self += graph_row (graph, *member)->self;
      cycle->graph_self = cycle->self * cycle->weight;
    }
  for (uint32_t i = 0; i < graph->node_count; i++)
    FOR_NEWEST_FIRST (at, graph->children, graph->finish_order[i])
  take_from_callee (graph, &graph->edges.items[graph->children.items[at]]);
}
