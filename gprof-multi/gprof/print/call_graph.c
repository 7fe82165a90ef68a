/* The call graph.  */

#include "gprof-multi/gprof/print/sections.h"

#include <inttypes.h>

enum
{
  TAG_WIDTH = 6,
  COUNT_WIDTH = 7,
  INDENT = 12,
  LABEL_GAP = 5
};

void
print_granularity (const struct printer *to, double total, const char *unit)
{
  const struct graph *graph = to->graph;
  fprintf (to->out,
           "\ngranularity: each sample hit covers %" PRIu64 " byte(s)",
           graph->sample_bytes);
  /* Under --compat, times are in samples.  */
  double sample = graph->rate == 1 ? graph->sample_size : 1;
  if (total > 0)
    fprintf (to->out, " for %.2f%% of %.*f %s\n\n", 100 * sample / total,
             to->decimals, total / graph->rate, unit);
}

static void
put_times (const struct printer *to, double self, double children)
{
  put_time (to, self, COUNT_WIDTH);
  put_time (to, children, to->layout->children_width);
}

/* Blanks from the start of a line up to where its count goes.  */
static void
skip_times (const struct printer *to)
{
  put_blanks (to, INDENT + COUNT_WIDTH + to->layout->children_width + 2);
}

/* A count, and OTHER after SIGN unless that is 0.  */
static void
put_counts (const struct printer *to, uint64_t count, char sign,
            uint64_t other)
{
  put_blanks (to, 1);
  put_count (to, count, COUNT_WIDTH);
  putc_unlocked (sign ? sign : ' ', to->out);
  if (sign)
    put_count (to, other, -COUNT_WIDTH);
  else
    put_blanks (to, COUNT_WIDTH);
}

static void
put_own_counts (const struct printer *to, const struct row *row)
{
  if (row->calls || row->self_calls
      || (row->kind == ROW_CYCLE && !to->graph->is_measured))
    put_counts (to, row->calls, row->self_calls ? '+' : 0, row->self_calls);
  else
    put_blanks (to, 2 * COUNT_WIDTH + 2);
}

static void
end_line (const struct printer *to, const struct row *row)
{
  put_blanks (to, LABEL_GAP);
  put_label (to, row, false);
  put_text (to, "\n");
}

/* The line for EDGE, of which OTHER is the far end.  */
static void
print_edge (const struct printer *to, const struct edge *edge, uint32_t other)
{
  const struct graph *graph = to->graph;
  struct row *callee = graph_row (graph, edge->callee);
  if (edge_is_inner (graph, edge))
    {
      skip_times (to);
      put_counts (to, edge->calls,
                  graph->is_measured && !edge->calls ? '/' : 0, 0);
    }
  else
    {
      put_blanks (to, INDENT);
      put_times (to, edge->self, edge->children);
      put_counts (
          to, edge->calls, '/',
          (graph->is_measured ? callee : graph_whole (graph, callee))->calls);
    }
  end_line (to, graph_row (graph, other));
}

/* Under -l, a caller is named with the line that calls.  Several lines of a
   counted arc follow it with their counts; those of a sampled arc share out
   its time.  */
static void
print_parent (const struct printer *to, uint32_t index)
{
  const struct graph *graph = to->graph;
  const struct edge *edge = &graph->edges.items[index];
  size_t lines = graph->edge_lines.count
                     ? group_size (&graph->lines_of_edge, index)
                     : 0;
  bool is_sampled = graph->is_measured && !edge->calls;
  if (!lines || (lines > 1 && !is_sampled))
    print_edge (to, edge, edge->caller);
  if (!lines)
    return;
  FOR_GROUP (at, graph->lines_of_edge, index)
  {
    const struct edge_line *line = &graph->edge_lines.items[*at];
    struct edge part = *edge;
    part.self *= line->self_share;
    part.children *= line->children_share;
    if (lines == 1 || is_sampled)
      print_edge (to, lines == 1 ? edge : &part, line->row);
    else
      {
        skip_times (to);
        put_counts (to, line->calls, 0, 0);
        put_blanks (to, 2);
        end_line (to, graph_row (graph, line->row));
      }
  }
}

/* A primary line, up to its label.  */
static void
start_primary (const struct printer *to, const struct row *row)
{
  const struct graph *graph = to->graph;
  if (graph->dialect->clips_tags && tag_length (row) > TAG_WIDTH)
    {
      char tag[sizeof "[4294967295]"];
      snprintf (tag, sizeof tag, "[%" PRIu32 "]", row->number);
      fwrite_unlocked (tag, 1, TAG_WIDTH, to->out);
    }
  else
    put_blanks (to, TAG_WIDTH - (int64_t)put_tag (to, row));
  double total = graph->graph_total > 0 ? graph->graph_total : 1;
  put_blanks (to, 1);
  put_fixed (to, 100 * (row->graph_self + row->graph_children) / total, 5, 1);
  put_times (to, row->graph_self, row->graph_children);
  put_own_counts (to, row);
  put_blanks (to, 1);
}

static void
print_cycle (const struct printer *to, const struct row *cycle)
{
  start_primary (to, cycle);
  fprintf (to->out, "<cycle %" PRIu32 " as a whole> [%" PRIu32 "]\n",
           cycle->cycle, cycle->number);
  FOR_GROUP (at, to->graph->members, cycle->cycle - 1)
  {
    const struct row *member = graph_row (to->graph, *at);
    put_blanks (to, INDENT);
    put_times (to, member->graph_self, member->graph_children);
    if (to->graph->is_measured && !member->is_counted)
      put_counts (to, 0, '+', 0);
    else
      put_counts (to, member->calls, member->self_calls ? '+' : 0,
                  member->self_calls);
    end_line (to, member);
  }
}

static void
print_function (const struct printer *to, uint32_t index)
{
  const struct graph *graph = to->graph;
  if (!group_size (&graph->parents, index))
    {
      skip_times (to);
      put_blanks (to, 2 * COUNT_WIDTH + 2 + LABEL_GAP);
      put_text (to, "<spontaneous>\n");
    }
  FOR_GROUP (edge, graph->parents, index)
  print_parent (to, *edge);
  start_primary (to, graph_row (graph, index));
  put_label (to, graph_row (graph, index), true);
  put_text (to, "\n");
  FOR_GROUP (at, graph->children, index)
  print_edge (to, &graph->edges.items[*at], graph->edges.items[*at].callee);
}

/* The links from an entry to the labels of its neighbours.  */
enum link
{
  LINK_START,
  LINK_GROUP,
  LINK_EDGE,
  LINK_ROW,
  LINK_LABEL,
  LINKS
};

static void
prefetch_link (const struct graph *graph, const struct groups *edges,
               uint32_t index, enum link link)
{
  if (link == LINK_START)
    __builtin_prefetch (&edges->starts[index]);
  else if (link == LINK_GROUP)
    __builtin_prefetch (&edges->items[edges->starts[index]]);
  else
    FOR_GROUP (at, *edges, index)
    {
      const struct edge *edge = &graph->edges.items[*at];
      const uint32_t *far
          = edges == &graph->parents ? &edge->caller : &edge->callee;
      if (link == LINK_EDGE)
        __builtin_prefetch (edge);
      else if (link == LINK_ROW)
        prefetch_row (graph_row (graph, *far));
      else
        __builtin_prefetch (graph_row (graph, *far)->label);
    }
}

/* Each link can be asked for only once that before it has arrived, so the
   further an entry is from the one at AT, the earlier its link.  */
static void
prefetch_entries (const struct graph *graph, size_t at)
{
  prefetch_rows (graph, &graph->entries, at);
  if (at + LINKS >= graph->entries.count)
    return;
  for (enum link link = LINK_START; link < LINKS; link++)
    {
      uint32_t index = graph->entries.items[at + LINKS - link];
      if (index >= graph->node_count)
        continue;
      prefetch_link (graph, &graph->parents, index, link);
      prefetch_link (graph, &graph->children, index, link);
    }
}

bool
print_graph (const struct printer *to)
{
  const struct graph *graph = to->graph;
  if (to->layout->has_titles)
    put_text (to, to->options->brief
                      ? "\t\t\tCall graph\n\n"
                      : "\t\t     Call graph (explanation follows)\n\n");
  print_granularity (to, graph->graph_total, "seconds");
  if (graph->graph_total <= 0)
    put_text (to, " no time propagated\n\n");
  note_estimates (to);
  note_marks (to);
  put_text (to, to->layout->graph_heading);
  for (size_t i = 0; i < graph->entries.count; i++)
    {
      uint32_t index = graph->entries.items[i];
      prefetch_entries (graph, i);
      if (index >= graph->first_cycle)
        print_cycle (to, graph_row (graph, index));
      else
        print_function (to, index);
      put_text (to, to->layout->rule);
    }
  /* Readers of the graph take all before a form feed for entries.  */
  if (!to->options->brief)
    {
      put_text (to, "\f\n");
      explain_graph (to);
    }
  return true;
}
