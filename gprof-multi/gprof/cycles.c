/* Cycles, by Tarjan's method with a stack of our own.  The walk takes rows by
   address and edges newest first, since gprof's numbers and the rounding of
   its sums depend on that.  */

#include "gprof-multi/gprof/steps.h"

#include <stdlib.h>

struct visit
{
  uint32_t place;      /* In OPEN, plus 1; 0 before the visit.  */
  uint32_t lowest;     /* The lowest PLACE that it reaches.  */
  uint32_t edges_left; /* Of its group of children.  */
  uint32_t head;       /* The first of its component to be entered.  */
  uint32_t component;  /* Counted as they finish, from 1; 0 until then.  */
  uint32_t size;       /* Of its component.  */
};

/* A member of a cycle.  They are collected in the order of entry.  */
struct membership
{
  uint32_t row;
  uint32_t cycle;
};

struct walk
{
  struct graph *graph;
  VECTOR (struct visit) visits;
  index_list path;
  index_list open; /* Rows entered whose component is not finished.  */
  VECTOR (struct membership) members;
  uint32_t components;
};

static void
enter (struct walk *walk, uint32_t row)
{
  *VECTOR_ADD (&walk->path) = row;
  *VECTOR_ADD (&walk->open) = row;
  struct visit *visit = &walk->visits.items[row];
  visit->place = visit->lowest = (uint32_t)walk->open.count;
  visit->edges_left = group_size (&walk->graph->children, row);
}

static void
finish_component (struct walk *walk, uint32_t head)
{
  size_t first = walk->visits.items[head].place - 1;
  uint32_t size = (uint32_t)(walk->open.count - first);
  walk->components++;
  for (size_t i = first; i < walk->open.count; i++)
    {
      struct visit *visit = &walk->visits.items[walk->open.items[i]];
      visit->head = head;
      visit->component = walk->components;
      visit->size = size;
      if (size > 1)
        VECTOR_ADD (&walk->members)->row = walk->open.items[i];
    }
  walk->open.count = first;
}

static void
walk_from (struct walk *walk, uint32_t root)
{
  const struct graph *graph = walk->graph;
  for (enter (walk, root); walk->path.count;)
    {
      uint32_t row = walk->path.items[walk->path.count - 1];
      struct visit *visit = &walk->visits.items[row];
      if (!visit->edges_left)
        {
          walk->path.count--;
          if (visit->lowest == visit->place)
            finish_component (walk, row);
          continue;
        }
      uint32_t edge
          = graph->children
                .items[graph->children.starts[row] + visit->edges_left - 1];
      uint32_t callee = graph->edges.items[edge].callee;
      const struct visit *next = &walk->visits.items[callee];
      if (!next->place)
        {
          enter (walk, callee); /* The edge is looked at again afterwards.  */
          continue;
        }
      if (!next->component && next->lowest < visit->lowest)
        visit->lowest = next->lowest;
      visit->edges_left--;
    }
}

static void
add_cycles (struct graph *graph, struct walk *walk)
{
  const struct visit *visits = walk->visits.items;
  uint32_t count = 0;
  graph->first_cycle = (uint32_t)graph->rows.count;
  for (uint32_t i = 0; i < graph->node_count; i++)
    if (visits[i].head == i && visits[i].size > 1)
      {
        graph_row (graph, i)->cycle = ++count;
        graph_add_row (graph,
                       (struct row){ .kind = ROW_CYCLE, .cycle = count });
      }
  for (size_t i = 0; i < walk->members.count; i++)
    {
      struct membership *member = &walk->members.items[i];
      uint32_t cycle = graph_row (graph, visits[member->row].head)->cycle;
      graph_row (graph, member->row)->cycle = cycle;
      member->cycle = cycle - 1;
    }
  graph->members = GROUP_BY (walk->members, cycle, count);
  for (size_t i = 0; i < walk->members.count; i++)
    graph->members.items[i] = walk->members.items[graph->members.items[i]].row;
}

static void
count_calls_of_cycles (struct graph *graph)
{
  for (size_t i = 0; i < graph->edges.count; i++)
    {
      const struct edge *edge = &graph->edges.items[i];
      struct row *callee = graph_row (graph, edge->callee);
      if (!callee->cycle || edge->caller == edge->callee)
        continue;
      if (graph_row (graph, edge->caller)->cycle == callee->cycle)
        graph_whole (graph, callee)->self_calls += edge->calls;
      else
        graph_whole (graph, callee)->calls += edge->calls;
    }
}

void
graph_find_cycles (struct graph *graph)
{
  struct walk walk = { .graph = graph };
  walk.visits.count = graph->node_count;
  walk.visits.items = xcalloc (graph->node_count, sizeof (struct visit));
  for (uint32_t row = 0; row < graph->node_count; row++)
    if (!walk.visits.items[row].place)
      walk_from (&walk, row);
  add_cycles (graph, &walk);
  count_calls_of_cycles (graph);

  struct groups order = GROUP_BY (walk.visits, component, walk.components + 1);
  graph->finish_order = order.items;
  free (order.starts);
  free (walk.visits.items);
  free (walk.path.items);
  free (walk.open.items);
  free (walk.members.items);
}
