#include "gprof-multi/gprof/estimated_profile.h"

#include "gprof-multi/gprof/graph.h"

void
profile_estimate (struct profile *profile)
{
  const struct options unfiltered = { 0 };
  struct graph graph;
  graph_build (&graph, profile, &unfiltered);
  for (uint32_t i = 0; i < graph.node_count; i++)
    {
      const struct row *row = graph_row (&graph, graph.row_of[i]);
      profile->functions.items[i].total_seconds = row->self + row->children;
    }
  for (size_t i = 0; i < graph.edges.count; i++)
    {
      const struct edge *edge = &graph.edges.items[i];
      profile->arcs.items[i].self_seconds = edge->self;
      profile->arcs.items[i].seconds = edge->self + edge->children;
    }
  profile->objects.items->total_seconds = profile->seconds;
  graph_free (&graph);
}
