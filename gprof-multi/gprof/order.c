/* What each section lists, and in which order.  The sort is stable, so a
   list that starts out by name keeps names as its last key.  */

#include "gprof-multi/gprof/steps.h"

#include <stdlib.h>
#include <string.h>

static const char *
name_of (const struct graph *graph, uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  return graph->dialect->sorts_by_symbol ? row->symbol : row->label;
}

static struct sort_key
by_start_of_name (const void *graph, uint32_t index)
{
  return text_key (name_of (graph, index));
}

static int
by_name (const void *graph, uint32_t left, uint32_t right)
{
  return strcmp (name_of (graph, left), name_of (graph, right));
}

/* In a key, ~ puts the largest first.  */
static struct sort_key
by_own_time (const void *graph, uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  return (struct sort_key){ { ~ordered_word (row->listed), ~row->calls } };
}

static uint64_t
graph_time (const struct row *row)
{
  return ordered_word (row->graph_self + row->graph_children);
}

static struct sort_key
by_entry (const void *graph, uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  if (row->kind == ROW_CYCLE)
    return (struct sort_key){ { ~graph_time (row) } };
  return (struct sort_key){ { ~graph_time (row), 1 + (row->symbol[0] == '_'),
                              ~row->calls } };
}

static struct sort_key
by_member (const void *graph, uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  return (struct sort_key){ { ~graph_time (row),
                              ~(row->calls + row->self_calls) } };
}

static struct sort_key
by_parent (const void *context, uint32_t index)
{
  const struct graph *graph = context;
  const struct edge *edge = &graph->edges.items[index];
  return (struct sort_key){
    { (edge->caller != edge->callee) + !edge_is_inner (graph, edge),
      ordered_word (edge->self + edge->children), edge->calls }
  };
}

static struct sort_key
by_child (const void *graph, uint32_t index)
{
  struct sort_key key = by_parent (graph, index);
  return (struct sort_key){ { ~key.words[0], ~key.words[1], ~key.words[2] } };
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
             size_t count, index_key *key)
{
  for (uint32_t i = 0; i < count; i++)
    sort_keyed (groups->items + groups->starts[i], group_size (groups, i), key,
                NULL, graph);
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
  sort_keyed (graph->flat.items, graph->flat.count, by_own_time, NULL, graph);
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
  sort_keyed (entries->items, entries->count, by_entry, NULL, graph);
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
  uint32_t *named = all_indexes (graph->first_cycle);
  sort_keyed (named, graph->first_cycle, by_start_of_name, by_name, graph);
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
