/* -l: rows for the source lines of each function that have samples, make
   calls or start a basic block.  The call graph still joins functions.  */

#include "gprof-multi/analysis/lines.h"
#include "gprof-multi/gprof/steps.h"

#include <stdlib.h>
#include <string.h>

/* The row of PLACE, at ADDRESS in the function of the row OWNER.  That is
   OWNER itself for its first line, and if the line is not known.  */
static uint32_t
line_row (struct graph *graph, struct map *lines, uint32_t owner,
          uint64_t address, struct source_place place)
{
  const struct row *function = graph_row (graph, owner);
  if (function->is_hidden || !place.line
      || (place.line == function->place.line
          && !strcmp (place.file, function->place.file)))
    return owner;
  uint32_t fresh = (uint32_t)graph->rows.count;
  uint32_t index = map_intern (lines, (uint64_t)owner << 32 | place.line,
                               (uintptr_t)place.file, fresh);
  if (index == fresh)
    graph_add_row (graph, (struct row){ .symbol = function->symbol,
                                        .name = function->name,
                                        .label = function->label,
                                        .address = address,
                                        .place = place,
                                        .object = function->object,
                                        .kind = ROW_LINE });
  struct row *row = graph_row (graph, index);
  row->owner = owner;
  row->address = address < row->address ? address : row->address;
  return index;
}

static void
add_self_time (struct graph *graph, struct map *lines)
{
  for (uint32_t i = 0; i < graph->node_count; i++)
    graph_row (graph, i)->listed = 0;
  for (size_t i = 0; i < graph->profile->locations.count; i++)
    {
      const struct location *at = &graph->profile->locations.items[i];
      if (!at->samples && at->seconds == 0)
        continue;
      uint32_t row = line_row (graph, lines, graph->row_of[at->function],
                               at->address, at->place);
      graph_row (graph, row)->listed += at->seconds;
    }
}

static double
share_of (double part, double whole)
{
  return whole > 0 ? part / whole : 0;
}

void
graph_add_edge_lines (struct graph *graph, struct map *lines,
                      const uint32_t *edge_of)
{
  struct map seen = { 0 };
  arc_line_list parts = arc_lines (graph->profile);
  for (size_t i = 0; i < parts.count; i++)
    {
      const struct arc_line *it = &parts.items[i];
      const struct arc *arc = &graph->profile->arcs.items[it->arc];
      uint32_t edge = edge_of[it->arc];
      if (edge == NO_INDEX || it->counted != arc->counted)
        continue;
      uint32_t row = line_row (graph, lines, graph->edges.items[edge].caller,
                               it->address, it->place);
      uint32_t fresh = (uint32_t)graph->edge_lines.count;
      uint32_t index = map_intern (&seen, edge, row, fresh);
      if (index == fresh)
        *VECTOR_ADD (&graph->edge_lines)
            = (struct edge_line){ .edge = edge, .row = row };
      struct edge_line *line = &graph->edge_lines.items[index];
      line->calls += it->calls;
      line->self_share += share_of (it->self_seconds, arc->self_seconds);
      line->children_share += share_of (it->seconds - it->self_seconds,
                                        arc->seconds - arc->self_seconds);
    }
  free (parts.items);
  map_free (&seen);
}

static void
add_blocks (struct graph *graph, struct map *lines)
{
  const struct profile *profile = graph->profile;
  for (size_t i = 0; i < graph->classic->blocks.count; i++)
    {
      const struct classic_block *block = &graph->classic->blocks.items[i];
      struct code_function code;
      if (!object_function_at (graph->classic->object, block->address, &code))
        continue;
      uint32_t function = map_find (&profile->function_index, 0, code.start);
      if (function == NO_INDEX)
        continue;
      struct source_place place;
      if (!object_line_at (graph->classic->object, block->address, &place))
        place.line = 0;
      uint32_t row = line_row (graph, lines, graph->row_of[function],
                               block->address, place);
      *VECTOR_ADD (&graph->blocks)
          = (struct block_count){ row, block->address, block->count };
    }
}

void
graph_add_line_rows (struct graph *graph, struct map *lines)
{
  add_self_time (graph, lines);
  if (graph->classic)
    add_blocks (graph, lines);
}
