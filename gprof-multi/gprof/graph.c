/* Making a graph, step by step.  */

#include "gprof-multi/gprof/steps.h"
#include "gprof-multi/load/classic.h"

#include <stdlib.h>
#include <string.h>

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

uint32_t
graph_add_row (struct graph *graph, struct row row)
{
  row.owner = (uint32_t)graph->rows.count;
  *VECTOR_ADD (&graph->rows) = row;
  return row.owner;
}

void
graph_count_calls (struct graph *graph, uint32_t edge, uint64_t calls)
{
  struct edge *counted = &graph->edges.items[edge];
  struct row *callee = graph_row (graph, counted->callee);
  counted->calls += calls;
  if (counted->caller == counted->callee)
    callee->self_calls += calls;
  else
    callee->calls += calls;
}

bool
graph_needs_places (const struct graph *graph)
{
  const struct gprof_options *options = graph->options;
  for (size_t i = 0; i < options->choices.count; i++)
    {
      const struct choice *choice = &options->choices.items[i];
      if (choice->spec.file || choice->spec.line || choice->callee.file
          || choice->callee.line)
        return true;
    }
  return options->by_line || options->inline_files
         || (options->asked & (PART_COUNTS | PART_SOURCE))
         || !(graph->has_arcs || graph->has_samples);
}

static uint32_t
key_at (const void *first_key, size_t item_size, size_t index)
{
  uint32_t key;
  memcpy (&key, (const char *)first_key + index * item_size, sizeof key);
  return key;
}

struct groups
group_by (const void *first_key, size_t item_size, size_t count,
          size_t group_count)
{
  struct groups groups = { xcalloc (group_count + 2, sizeof (uint32_t)),
                           xcalloc (count, sizeof (uint32_t)) };
  /* Each start is first kept one place late, and filling moves it there.  */
  for (size_t i = 0; i < count; i++)
    groups.starts[key_at (first_key, item_size, i) + 2]++;
  for (size_t i = 2; i < group_count + 2; i++)
    groups.starts[i] += groups.starts[i - 1];
  for (uint32_t i = 0; i < count; i++)
    groups.items[groups.starts[key_at (first_key, item_size, i) + 1]++] = i;
  return groups;
}

bool
graph_build (struct graph *graph, const struct profile *profile,
             const struct options *options)
{
  bool compat = profile->classic && profile->classic->is_for_compat;
  *graph = (struct graph){ .profile = profile,
                           .options = &options->gprof,
                           .dialect = compat ? &as_gprof : &corrected,
                           .is_measured = !profile->is_classic,
                           .unit = CLASSIC_SECONDS };
  if (!compat)
    graph_from_profile (graph);
  else if (!graph_from_classic (graph, !options->no_demangle))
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
graph_free (struct graph *graph)
{
  const struct groups groups[]
      = { graph->parents, graph->children, graph->members,
          graph->lines_of_edge, graph->blocks_of_row };
  for (size_t i = 0; i < COUNT_OF (groups); i++)
    {
      free (groups[i].starts);
      free (groups[i].items);
    }
  free (graph->rows.items);
  free (graph->row_of);
  free (graph->edges.items);
  free (graph->edge_lines.items);
  free (graph->blocks.items);
  free (graph->finish_order);
  free (graph->flat.items);
  free (graph->entries.items);
  free (graph->index.items);
  string_list_free (&graph->strings);
}
