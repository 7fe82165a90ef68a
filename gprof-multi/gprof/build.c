#include "gprof-multi/gprof/build.h"

#include "gprof-multi/gprof/steps.h"

static const struct dialect as_gprof = { .ignores_hooks = true,
                                         .forgets_idle_includes = true,
                                         .keeps_ranges = true,
                                         .omits_bare_callers = true,
                                         .sorts_by_symbol = true,
                                         .clips_tags = true,
                                         .marked_lines_ran = true,
                                         .misplaces_lines = true,
                                         .parts_uncalled = true,
                                         .idle_prefix = 'T' };

static const struct dialect corrected
    = { .admits_estimates = true, .idle_prefix = 'm' };

bool
graph_build (struct graph *graph, const struct profile *profile,
             const struct classic_data *classic,
             const struct gprof_options *options)
{
  bool compat = classic && classic->is_for_compat;
  *graph = (struct graph){ .profile = profile,
                           .classic = classic,
                           .options = options,
                           .dialect = compat ? &as_gprof : &corrected,
                           .is_measured = !profile->is_classic,
                           .unit = CLASSIC_SECONDS };
  if (!compat)
    graph_from_profile (graph);
  else if (!graph_from_classic (graph))
    return false;

  graph->parents = GROUP_BY (graph->edges, callee, graph->node_count);
  graph->children = GROUP_BY (graph->edges, caller, graph->node_count);
  graph->blocks_of_row = GROUP_BY (graph->blocks, row, graph->rows.count);
  if (graph->edge_lines.count)
    graph->lines_of_edge
        = GROUP_BY (graph->edge_lines, edge, graph->edges.count);
  graph_find_cycles (graph);
  graph_weigh (graph);
  if (graph->is_measured)
    graph_measure (graph);
  else
    graph_estimate (graph);
  graph_order (graph);
  return true;
}

void
profile_estimate (struct profile *profile, const struct classic_data *classic)
{
  const struct gprof_options unfiltered = { 0 };
  struct graph graph;
  graph_build (&graph, profile, classic, &unfiltered);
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
