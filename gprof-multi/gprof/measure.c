/* Times from stacks.  The time filter and dropped arcs cut the stacks, and
   what is left of them is measured again.  */

#include "gprof-multi/analysis/stacks.h"
#include "gprof-multi/gprof/steps.h"

#include <stdlib.h>
#include <sys/param.h>

/* A profile for measuring alone: its functions are the rows, and its nodes a
   copy of SOURCE's.  */
static struct profile
scratch_profile (const struct graph *graph, const struct profile *source)
{
  struct profile scratch = { 0 };
  VECTOR_ADD (&scratch.objects)->is_pseudo = true;
  scratch.functions.count = graph->rows.count;
  scratch.functions.items
      = xcalloc (graph->rows.count, sizeof (struct function));
  for (size_t i = 0; i < source->nodes.count; i++)
    *VECTOR_ADD (&scratch.nodes) = source->nodes.items[i];
  return scratch;
}

/* Time counts from an included frame down, until an excluded one.  */
static void
cut_stacks (const struct graph *graph, struct profile *stacks)
{
  struct stack_node *nodes = stacks->nodes.items;
  bool *counts = xcalloc (stacks->nodes.count, sizeof *counts);
  for (size_t i = 0; i < stacks->nodes.count; i++)
    {
      struct stack_node *node = &nodes[i];
      node->function = graph->row_of[node->function];
      node->seconds += node->hidden_seconds;
      const struct row *row = graph_row (graph, node->function);
      bool is_root = node->parent == NO_INDEX;
      bool from_above
          = is_root ? !(graph->narrowed & PART_TIME) : counts[node->parent];
      counts[i] = (row->included & PART_TIME)
                  || (from_above && !(row->excluded & PART_TIME));
      if (!counts[i])
        node->seconds = 0;
      if (!is_root
          && (!from_above
              || !graph_keeps_arc (graph, nodes[node->parent].function,
                                   node->function)))
        node->parent = NO_INDEX;
    }
  free (counts);
}

static void
measure_again (struct graph *graph, struct profile *stacks)
{
  for (size_t i = 0; i < graph->edges.count; i++)
    profile_arc (stacks, graph->edges.items[i].caller,
                 graph->edges.items[i].callee);
  for (size_t i = 0; i < stacks->nodes.count; i++)
    {
      const struct stack_node *node = &stacks->nodes.items[i];
      stacks->functions.items[node->function].self_seconds += node->seconds;
      graph->graph_total += node->seconds;
    }
  measure_stacks (stacks);
  for (size_t i = 0; i < graph->edges.count; i++)
    {
      const struct arc *arc = &stacks->arcs.items[i];
      graph->edges.items[i].self = arc->self_seconds;
      graph->edges.items[i].children = arc->seconds - arc->self_seconds;
    }
}

static void
set_times (struct row *row, const struct function *function)
{
  row->graph_self = function->self_seconds;
  row->children = row->graph_children
      = MAX (function->total_seconds - function->self_seconds, 0);
}

/* A cycle is measured as one function that stands for each member.  */
static void
measure_cycles (struct graph *graph, const struct profile *stacks)
{
  struct profile merged = scratch_profile (graph, stacks);
  for (size_t i = 0; i < merged.nodes.count; i++)
    {
      struct stack_node *node = &merged.nodes.items[i];
      struct row *row = graph_row (graph, node->function);
      node->function = graph_whole (graph, row)->owner;
      if (row->cycle)
        merged.functions.items[node->function].self_seconds += node->seconds;
    }
  measure_stacks (&merged);
  for (uint32_t i = graph->first_cycle; i < graph->rows.count; i++)
    set_times (graph_row (graph, i), &merged.functions.items[i]);
  profile_free (&merged);
}

static bool
cuts_stacks (const struct gprof_options *options)
{
  for (size_t i = 0; i < options->choices.count; i++)
    if (!options->choices.items[i].filters
        || (options->choices.items[i].filters & PART_TIME))
      return true;
  return false;
}

void
graph_measure (struct graph *graph)
{
  const struct profile *profile = graph->profile;
  bool is_cut = cuts_stacks (graph->options);
  struct profile stacks = scratch_profile (graph, profile);
  cut_stacks (graph, &stacks);
  if (is_cut)
    measure_again (graph, &stacks);
  else
    graph->graph_total = profile->run_seconds;
  for (uint32_t i = 0; i < graph->node_count; i++)
    set_times (graph_row (graph, graph->row_of[i]),
               is_cut ? &stacks.functions.items[graph->row_of[i]]
                      : &profile->functions.items[i]);
  if (graph->first_cycle < graph->rows.count)
    measure_cycles (graph, &stacks);
  profile_free (&stacks);
}
