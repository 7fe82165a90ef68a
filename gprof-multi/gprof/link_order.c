/* This is Pettis and Hansen's method in short: the heaviest edges first join
   the chains that their ends are in.  */

#include "gprof-multi/gprof/link_order.h"

#include <stdlib.h>
#include <string.h>

struct link
{
  uint32_t leader; /* Towards the first row of the chain.  */
  uint32_t next;
  uint32_t last; /* This and what follows hold for a chain's first row.  */
  double weight;
};

struct chains
{
  const struct graph *graph;
  struct link *links;
};

static uint32_t
first_of (struct link *links, uint32_t row)
{
  while (links[row].leader != row)
    row = links[row].leader = links[links[row].leader].leader;
  return row;
}

/* An edge that was sampled but not counted weighs as its samples do.  */
static double
weight_of (const struct graph *graph, const struct edge *edge)
{
  if (edge->calls || graph->sample_size <= 0)
    return (double)edge->calls;
  return (edge->self + edge->children) / graph->sample_size;
}

static int
by_edge_weight (const void *context, uint32_t left, uint32_t right)
{
  const struct graph *graph = context;
  return COMPARE (weight_of (graph, &graph->edges.items[right]),
                  weight_of (graph, &graph->edges.items[left]));
}

static int
by_chain_weight (const void *context, uint32_t left, uint32_t right)
{
  const struct chains *chains = context;
  const struct row *a = graph_row (chains->graph, left);
  const struct row *b = graph_row (chains->graph, right);
  int order = COMPARE (a->object, b->object);
  if (!order)
    order = COMPARE (chains->links[right].weight, chains->links[left].weight);
  return order ? order : COMPARE (b->self, a->self);
}

static void
join (const struct graph *graph, struct link *links, const struct edge *edge)
{
  uint32_t front = first_of (links, edge->caller);
  uint32_t back = first_of (links, edge->callee);
  double weight = weight_of (graph, edge);
  links[back].weight += weight;
  if (front == back || weight <= 0
      || (graph->dialect->parts_uncalled
          && !graph_row (graph, edge->caller)->calls)
      || graph_row (graph, front)->object != graph_row (graph, back)->object)
    return;
  /* The two may come to touch when the callee's chain goes first.  */
  if (links[back].last == edge->callee && front == edge->caller
      && (back != edge->callee || links[front].last != edge->caller))
    {
      front = back;
      back = edge->caller;
    }
  links[links[front].last].next = back;
  links[front].last = links[back].last;
  links[front].weight += links[back].weight;
  links[back].leader = front;
}

static bool
can_be_linked (const struct graph *graph, const struct row *row)
{
  return row->kind != ROW_LINE && !row->is_hidden
         && strncmp (row->symbol, "0x", 2) != 0 && !strchr (row->symbol, '@')
         && !graph->profile->objects.items[row->object].is_pseudo;
}

index_list
order_functions (const struct graph *graph)
{
  struct link *links = xcalloc (graph->node_count, sizeof *links);
  for (uint32_t i = 0; i < graph->node_count; i++)
    links[i] = (struct link){ .leader = i, .next = NO_INDEX, .last = i };
  uint32_t *edges = sorted_indexes (graph->edges.count, by_edge_weight, graph);
  for (size_t i = 0; i < graph->edges.count; i++)
    join (graph, links, &graph->edges.items[edges[i]]);
  free (edges);

  struct chains chains = { graph, links };
  uint32_t *rows
      = sorted_indexes (graph->node_count, by_chain_weight, &chains);
  index_list order = { 0 };
  for (uint32_t i = 0; i < graph->node_count; i++)
    if (links[rows[i]].leader == rows[i])
      for (uint32_t row = rows[i]; row != NO_INDEX; row = links[row].next)
        if (can_be_linked (graph, graph_row (graph, row)))
          *VECTOR_ADD (&order) = row;
  free (rows);
  free (links);
  return order;
}

static uint32_t
intern_name (struct map *map, const char *name, uint32_t fresh)
{
  return map_intern (map, hash_string (name), 0, fresh);
}

static int
by_rank (const void *context, uint32_t left, uint32_t right)
{
  const uint32_t *ranks = context;
  return COMPARE (ranks[left], ranks[right]);
}

index_list
order_files (const struct graph *graph, const struct nm_table *map)
{
  index_list functions = order_functions (graph), order = { 0 };
  struct map places = { 0 }, files = { 0 };
  for (uint32_t i = 0; i < functions.count; i++)
    intern_name (&places, graph_row (graph, functions.items[i])->symbol, i);
  const struct nm_symbol *symbols = map->symbols.items;
  uint32_t *ranks = xcalloc (map->symbols.count, sizeof *ranks);
  for (uint32_t i = 0; i < map->symbols.count; i++)
    ranks[i]
        = intern_name (&places, symbols[i].name, (uint32_t)functions.count);
  uint32_t *sorted = sorted_indexes (map->symbols.count, by_rank, ranks);
  for (uint32_t i = 0; i < map->symbols.count; i++)
    if (symbols[sorted[i]].file
        && intern_name (&files, symbols[sorted[i]].file, i) == i)
      *VECTOR_ADD (&order) = sorted[i];
  free (sorted);
  free (ranks);
  free (functions.items);
  map_free (&places);
  map_free (&files);
  return order;
}
