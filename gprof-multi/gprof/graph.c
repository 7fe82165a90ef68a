#include "gprof-multi/gprof/graph.h"

#include <stdlib.h>
#include <string.h>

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
  return gprof_needs_places (graph->options)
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
