/* The call graph as gprof's reports see it: numbered rows, arcs between
   them, cycles, and the figures left by the filters.  Rows and edges refer
   to each other by index.  */

#ifndef GPROF_MULTI_GPROF_GRAPH_H
#define GPROF_MULTI_GPROF_GRAPH_H

#include "gprof-multi/gprof/options.h"
#include "gprof-multi/load/classic.h"
#include "gprof-multi/support/sort.h"

#include <stdio.h>

/* Where --compat and the corrected reports part ways, once there are rows. */
struct dialect
{
  bool ignores_hooks;         /* mcount and its kin start out excluded.  */
  bool forgets_idle_includes; /* One that matches nothing lets all pass.  */
  bool keeps_ranges;       /* Filters hold ranges of addresses, not rows.  */
  bool omits_bare_callers; /* Only calls or time earn a row a place.  */
  bool sorts_by_symbol;    /* Not by what is printed.  */
  bool clips_tags;         /* [10000] loses its bracket.  */
  bool marked_lines_ran;   /* Even those marked #####.  */
  bool misplaces_lines;    /* Some of a header are given to its includer.  */
  bool parts_uncalled;     /* -r keeps even main from what it calls.  */
  bool admits_estimates;
  char idle_prefix; /* Of the unit for each call, if there is no time.  */
};

enum row_kind
{
  ROW_FUNCTION,
  ROW_LABEL, /* A symbol that is not of function type.  */
  ROW_LINE,
  ROW_CYCLE
};

/* Times are in units of 1 / the graph's RATE.  */
struct row
{
  const char *symbol;
  const char *name;  /* Demangled, for symspecs; NULL under --compat.  */
  const char *label; /* Printable.  */
  uint64_t address;
  struct source_place place; /* Looked up only if something needs it.  */
  uint32_t declared_line;
  uint32_t object;
  uint32_t owner;  /* The row whose number this one shows; mostly itself.  */
  uint32_t cycle;  /* The number of its cycle, or 0.  */
  uint32_t number; /* 0 if there is no call graph.  */
  enum row_kind kind;
  uint8_t included; /* The filters that name it.  */
  uint8_t excluded;
  bool is_local;
  bool is_hidden; /* By -a.  */
  bool is_counted;
  bool is_counted_at_symbol;
  bool is_reached; /* By the graph filter, which passes on to its callees.  */
  bool is_shown;
  uint64_t calls; /* From other rows; for a cycle, from outside it.  */
  uint64_t self_calls;
  double listed; /* SELF, less what has gone to the rows of its lines.  */
  double self;
  double children;
  double weight; /* The share of its time that the time filter leaves.  */
  double graph_self;
  double graph_children;
};

struct edge
{
  uint32_t caller;
  uint32_t callee;
  uint64_t calls;
  double self;
  double children;
};

/* The calls along an edge that come from one source line.  */
struct edge_line
{
  uint32_t edge;
  uint32_t row;
  uint64_t calls;
  /* If the calls were not counted, the line's shares of the edge's times.  */
  double self_share;
  double children_share;
};

/* How often a basic block of a row ran.  */
struct block_count
{
  uint32_t row;
  uint64_t address;
  uint64_t count;
};

/* Group I is ITEMS from STARTS[I] up to STARTS[I + 1].  */
struct groups
{
  uint32_t *starts;
  uint32_t *items;
};

struct graph
{
  const struct profile *profile;
  const struct classic_data *classic; /* NULL for an extended profile.  */
  const struct gprof_options *options;
  const struct dialect *dialect;
  bool is_measured; /* The times of edges come from stacks.  */
  bool has_samples;
  bool has_arcs;
  bool is_any_counted_at_symbol;

  /* First come NODE_COUNT rows that edges can join, by object and address;
     then rows for the flat profile alone; from FIRST_CYCLE, the cycles.  */
  VECTOR (struct row) rows;
  uint32_t node_count;
  uint32_t first_cycle;
  uint32_t *row_of; /* Each of the profile's functions; not under --compat. */
  VECTOR (struct edge) edges; /* Oldest first.  */
  VECTOR (struct edge_line) edge_lines;
  VECTOR (struct block_count) blocks;
  struct groups parents; /* Edges, by callee.  */
  struct groups children;
  struct groups members;       /* Rows, by cycle number less 1.  */
  struct groups lines_of_edge; /* EDGE_LINES; only if there are any.  */
  struct groups blocks_of_row;
  uint32_t *finish_order; /* The nodes, callees before callers.  */

  unsigned narrowed; /* The filters that let only what they include pass.  */
  bool narrows_arcs; /* The same for arcs.  */
  double rate;
  double sample_size; /* In UNIT.  */
  uint64_t sample_bytes;
  struct classic_unit unit;
  double flat_total;
  double graph_total;
  double most_per_call; /* The largest time of one call, with children.  */

  /* Rows, in the order of each section.  */
  index_list flat;
  index_list entries;
  index_list index;
  string_list strings; /* Those that rows need and nothing else owns.  */
};

/* A copy of ROW is added, and its index returned.  */
uint32_t graph_add_row (struct graph *graph, struct row row);

/* Count CALLS along EDGE and at its callee.  */
void graph_count_calls (struct graph *graph, uint32_t edge, uint64_t calls);

/* Whether the options need the source place of every row.  */
bool graph_needs_places (const struct graph *graph);

/* Group the COUNT items of ITEM_SIZE bytes, in their order, by a uint32_t
   below GROUP_COUNT.  The first item has it at FIRST_KEY.  */
struct groups group_by (const void *first_key, size_t item_size, size_t count,
                        size_t group_count);

#define GROUP_BY(vector, member, group_count)                                 \
  group_by ((vector).count ? &(vector).items->member : NULL,                  \
            sizeof *(vector).items, (vector).count, group_count)

void graph_free (struct graph *graph);

static inline struct row *
graph_row (const struct graph *graph, uint32_t index)
{
  return &graph->rows.items[index];
}

/* The row of ROW's cycle, or ROW if it is in none.  */
static inline struct row *
graph_whole (const struct graph *graph, struct row *row)
{
  return row->cycle ? graph_row (graph, graph->first_cycle + row->cycle - 1)
                    : row;
}

/* Whether EDGE has no time of its own, since it leads back to its caller or,
   for estimates, stays inside a cycle.  */
static inline bool
edge_is_inner (const struct graph *graph, const struct edge *edge)
{
  uint32_t cycle = graph_row (graph, edge->caller)->cycle;
  return edge->caller == edge->callee
         || (cycle && !graph->is_measured
             && cycle == graph_row (graph, edge->callee)->cycle);
}

/* Whether ROW passes FILTER, one of the PART_ constants.  */
static inline bool
row_passes (const struct graph *graph, const struct row *row, unsigned filter)
{
  return (row->included & filter)
         || !((graph->narrowed | row->excluded) & filter);
}

static inline bool
row_is_listed (const struct graph *graph, const struct row *row,
               unsigned section)
{
  return !row->is_hidden && row_passes (graph, row, section);
}

/* Visit each item of group INDEX through AT, a pointer.  */
#define FOR_GROUP(at, groups, index)                                          \
  for (const uint32_t *(at) = (groups).items + (groups).starts[index];        \
       (at) < (groups).items + (groups).starts[(index) + 1]; (at)++)

static inline uint32_t
group_size (const struct groups *groups, uint32_t index)
{
  return groups->starts[index + 1] - groups->starts[index];
}

/* The rows that -C lists, in its order.  The caller frees the items.  */
index_list graph_counted_rows (const struct graph *graph);

#endif
