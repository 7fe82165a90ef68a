#include "gprof-multi/analysis/object_graph.h"

#include "gprof-multi/analysis/tree.h"

#include <stdlib.h>

static uint32_t
object_of (const struct profile *profile, uint32_t function)
{
  return profile->functions.items[function].object;
}

static void
add_arcs (object_graph *graph, struct map *index,
          const struct profile *profile)
{
  for (size_t i = 0; i < profile->arcs.count; i++)
    {
      const struct arc *arc = &profile->arcs.items[i];
      uint32_t caller = object_of (profile, arc->caller);
      uint32_t callee = object_of (profile, arc->callee);
      if (caller == callee)
        continue;
      uint32_t at = map_intern (index, caller, callee, graph->count);
      struct object_arc *sum
          = at < graph->count ? &graph->items[at] : VECTOR_ADD (graph);
      sum->caller = caller;
      sum->callee = callee;
      sum->counted |= arc->counted;
      sum->uncounted |= !arc->counted;
      sum->calls += arc->calls;
      if (profile->is_classic)
        sum->seconds += arc->seconds;
    }
}

static void
measure (object_graph *graph, const struct map *index,
         const struct profile *profile)
{
  const struct stack_node *nodes = profile->nodes.items;
  uint32_t *pairs = xcalloc (profile->nodes.count, sizeof *pairs);
  for (size_t i = 0; i < profile->nodes.count; i++)
    pairs[i]
        = nodes[i].parent == NO_INDEX
              ? NO_INDEX
              : map_find (index,
                          object_of (profile, nodes[nodes[i].parent].function),
                          object_of (profile, nodes[i].function));
  double *seconds = seconds_by_key (&profile->nodes, pairs, graph->count);
  for (size_t i = 0; i < graph->count; i++)
    graph->items[i].seconds += seconds[i];
  free (seconds);
  free (pairs);
}

static int
compare_arcs (const void *left, const void *right)
{
  const struct object_arc *a = left, *b = right;
  if (a->seconds != b->seconds)
    return a->seconds > b->seconds ? -1 : 1;
  if (a->calls != b->calls)
    return a->calls > b->calls ? -1 : 1;
  if (a->caller != b->caller)
    return a->caller < b->caller ? -1 : 1;
  return COMPARE (a->callee, b->callee);
}

object_graph
object_graph_of (const struct profile *profile)
{
  object_graph graph = { 0 };
  struct map index = { 0 };
  add_arcs (&graph, &index, profile);
  if (graph.count)
    {
      measure (&graph, &index, profile);
      qsort (graph.items, graph.count, sizeof *graph.items, compare_arcs);
    }
  map_free (&index);
  return graph;
}
