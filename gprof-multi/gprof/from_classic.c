/* Rows and edges from classic files, by gprof's rules and with its faults:
   a symbol runs up to the next one, and bins are shared in 2-byte units.  */

#include "gprof-multi/gprof/steps.h"
#include "gprof-multi/gprof/symbols.h"
#include "gprof-multi/object/calls.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/prefix.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  MAX_BLOCKS_PER_ROW = 10
};

struct builder
{
  struct graph *graph;
  const struct classic_data *data;
  struct object *file;
  const struct object_facts *facts;
  struct demangler *demangler;
  struct map edges;
  /* For -l: the ranges yet to be looked at, and the last one's row.  */
  const struct line_range *lines;
  size_t lines_left;
  uint64_t lines_done; /* Up to this address.  */
  struct row last_line;
  struct row last_symbol;
};

static void
add_row (struct builder *builder, struct row row)
{
  char *name
      = builder->demangler ? demangle (builder->demangler, row.symbol) : NULL;
  char *label = escape_text (name ? name : row.symbol, "");
  free (name);
  row.label = *VECTOR_ADD (&builder->graph->strings) = label;
  row.is_counted = true;
  graph_add_row (builder->graph, row);
}

/* The innermost function at ADDRESS, as DWARF names it, or NULL.  Padding
   goes by the symbol of the function before it.  */
static const char *
innermost_name (const struct builder *builder, uint64_t address)
{
  const char *name = object_inlined_at (builder->file, address);
  if (name)
    return name;
  struct code_function function;
  bool is_padding = !object_function_at (builder->file, address, &function);
  name = object_source_name_at (builder->file, address - is_padding);
  if ((is_padding
       && !object_function_at (builder->file, address - 1, &function))
      || !function.name)
    return name;
  const struct row *kept = &builder->last_symbol;
  const char *symbol = kept->symbol && kept->address == function.start
                           ? kept->symbol
                           : function.name;
  /* DWARF has neither the suffix of a clone nor the mangled name of a C++
     function that is local.  */
  bool is_more_exact
      = !name || (is_padding && strchr (symbol, '.'))
        || (past_prefix (symbol, "_Z") && !past_prefix (name, "_Z"));
  return is_more_exact ? symbol : name;
}

/* Add a row at ADDRESS, unless it only continues the last line.  */
static void
add_line (struct builder *builder, uint64_t address, struct source_place place)
{
  const struct graph *graph = builder->graph;
  struct row row = { .symbol = innermost_name (builder, address),
                     .address = address,
                     .place = place,
                     .kind = ROW_LINE };
  const struct row *last = &builder->last_line;
  if (!row.symbol || address < builder->facts->text_start
      || address >= builder->facts->text_end
      || (last->symbol && last->place.line == place.line
          && !strcmp (last->symbol, row.symbol)
          && !strcmp (last->place.file, place.file)))
    return;
  builder->last_line = row;
  if (!graph->rows.count
      || graph->rows.items[graph->rows.count - 1].address != address)
    add_row (builder, row);
}

/* Add the lines that start before END, where the next symbol is.  */
static void
add_lines_before (struct builder *builder, uint64_t end)
{
  for (; builder->lines_left; builder->lines++, builder->lines_left--)
    {
      const struct line_range *line = builder->lines;
      uint64_t *at = &builder->lines_done;
      for (*at = MAX (*at, line->start); *at < line->end;
           *at = MIN (object_next_name (builder->file, *at), line->end))
        {
          if (*at >= end)
            return;
          add_line (builder, *at, line->place);
        }
    }
}

static bool
add_rows (struct builder *builder)
{
  struct graph *graph = builder->graph;
  const struct nm_table *table = builder->data->symbols;
  symbol_list symbols = gprof_symbols (builder->file, table, graph->options);
  bool is_listed = table && table->symbols.count;
  bool needs_places = graph_needs_places (graph);
  if (graph->options->by_line && !is_listed)
    {
      builder->lines = object_lines (builder->file, &builder->lines_left);
      /* gprof then loses a last symbol that lies past .text.  */
      if (symbols.count > 1
          && symbols.items[symbols.count - 1].address
                 >= builder->facts->text_end)
        symbols.count--;
    }
  for (size_t i = 0; i < symbols.count; i++)
    {
      const struct raw_symbol *symbol = &symbols.items[i];
      struct row row
          = { .symbol = symbol->name,
              .address = symbol->address,
              .kind = symbol->type == STT_FUNC ? ROW_FUNCTION : ROW_LABEL,
              .is_local = symbol->binding == STB_LOCAL };
      add_lines_before (builder, row.address);
      if ((needs_places || row.is_local) && !is_listed
          && !(object_line_at (builder->file, row.address, &row.place)
               && row.place.line))
        row.place = (struct source_place){ 0 };
      add_row (builder, row);
      builder->last_symbol = row;
    }
  add_lines_before (builder, UINT64_MAX);
  free (symbols.items);
  graph->node_count = (uint32_t)graph->rows.count;
  return symbols.count
         || fail ("%s: has no symbols; leave out --compat to see its "
                  "functions by address",
                  builder->facts->path);
}

/* The number of rows at or below ADDRESS.  */
static uint32_t
rows_up_to (const struct graph *graph, uint64_t address)
{
  uint32_t low = 0, high = graph->node_count;
  while (low < high)
    {
      uint32_t middle = low + (high - low) / 2;
      if (graph_row (graph, middle)->address <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static uint32_t
row_at (const struct builder *builder, uint64_t address)
{
  uint32_t count = rows_up_to (builder->graph, address);
  if (count == builder->graph->node_count
      && address >= builder->facts->text_end)
    return NO_INDEX;
  return count ? count - 1 : NO_INDEX;
}

/* Share COUNT samples of the 2-byte units from LOW up to HIGH.  */
static void
share_bin (struct graph *graph, uint64_t low, uint64_t high, double count,
           double scale)
{
  graph->flat_total += count;
  uint32_t i = rows_up_to (graph, 2 * low);
  for (i -= i > 0; i + 1 < graph->node_count; i++)
    {
      struct row *row = graph_row (graph, i);
      uint64_t start = row->address / 2, end = row[1].address / 2;
      if (start >= high)
        break;
      start = start > low ? start : low;
      end = end < high ? end : high;
      if (start >= end)
        continue;
      double share = (double)(end - start) * count / scale;
      if (row_passes (graph, row, PART_FLAT))
        row->listed = row->self += share;
      else
        graph->flat_total -= share;
    }
}

static void
share_samples (struct graph *graph, const struct classic_data *data)
{
  if (!data->histograms.count)
    return;
  const struct classic_range *first = &data->histograms.items->range;
  double scale = histogram_scale (first);
  graph->rate = first->rate;
  graph->sample_size = 1 / graph->rate;
  graph->sample_bytes = 2 * (uint64_t)scale;
  graph->unit = first->unit;
  for (size_t i = 0; i < data->histograms.count; i++)
    {
      const struct histogram *histogram = &data->histograms.items[i];
      uint64_t low = histogram->range.low / 2;
      for (uint32_t bin = 0; bin < histogram->range.bin_count; bin++)
        if (histogram->bins[bin])
          share_bin (graph, low + (uint64_t)(scale * bin),
                     low + (uint64_t)(scale * (bin + 1)),
                     (double)histogram->bins[bin], scale);
    }
}

static void
add_edge (struct builder *builder, uint32_t caller, uint32_t callee,
          uint64_t calls)
{
  struct graph *graph = builder->graph;
  uint32_t fresh = (uint32_t)graph->edges.count;
  uint32_t edge = map_intern (&builder->edges, caller, callee, fresh);
  if (edge == fresh)
    *VECTOR_ADD (&graph->edges)
        = (struct edge){ .caller = caller, .callee = callee };
  graph_count_calls (graph, edge, calls);
}

static void
add_arcs (struct builder *builder)
{
  const struct graph *graph = builder->graph;
  for (size_t i = 0; i < builder->data->arcs.count; i++)
    {
      const struct classic_arc *arc = &builder->data->arcs.items[i];
      uint32_t caller = row_at (builder, arc->caller);
      uint32_t callee = row_at (builder, arc->callee);
      while (callee != NO_INDEX
             && graph_row (graph, callee)->kind != ROW_FUNCTION)
        callee = callee ? callee - 1 : NO_INDEX;
      if (caller != NO_INDEX && callee != NO_INDEX
          && graph_keeps_arc (graph, caller, callee))
        add_edge (builder, caller, callee, arc->calls);
    }
}

static bool
is_sampled (const struct classic_data *data, uint64_t address)
{
  for (size_t i = 0; i < data->histograms.count; i++)
    if (address >= data->histograms.items[i].range.low
        && address < data->histograms.items[i].range.high)
      return true;
  return false;
}

static void
add_static_arcs (struct builder *builder)
{
  const struct graph *graph = builder->graph;
  for (uint32_t caller = 0; caller + 1 < graph->node_count; caller++)
    {
      const struct row *row = graph_row (graph, caller);
      if (row->address < builder->facts->text_start
          || row->address >= builder->facts->text_end)
        continue;
      struct call_scan scan
          = call_scan_over (builder->file, row->address, row[1].address);
      scan.tries_every_byte = true;
      for (uint64_t target; call_scan_next (&scan, &target);)
        {
          uint32_t callee = row_at (builder, target);
          if (callee != NO_INDEX
              && graph_row (graph, callee)->address == target
              && is_sampled (builder->data, scan.address - 1)
              && is_sampled (builder->data, target))
            add_edge (builder, caller, callee, 0);
        }
    }
}

static void
add_blocks (struct builder *builder)
{
  struct graph *graph = builder->graph;
  uint8_t *counts = xcalloc (graph->node_count, 1);
  for (size_t i = 0; i < builder->data->blocks.count; i++)
    {
      const struct classic_block *block = &builder->data->blocks.items[i];
      uint32_t row = row_at (builder, block->address);
      if (row == NO_INDEX || counts[row] == MAX_BLOCKS_PER_ROW)
        continue;
      counts[row]++;
      *VECTOR_ADD (&graph->blocks)
          = (struct block_count){ row, block->address, block->count };
    }
  free (counts);
}

bool
graph_from_classic (struct graph *graph)
{
  struct object *file = graph->classic->object;
  struct builder builder
      = { .graph = graph,
          .data = graph->classic,
          .file = file,
          .facts = object_facts (file),
          .demangler = graph->options->no_demangle
                           ? NULL
                           : demangler_in_style (
                               gprof_demangling_style (graph->options)) };
  object_start_lines_in_file_0 (file);
  graph->has_samples = builder.data->histograms.count;
  graph->has_arcs = builder.data->arcs.count;
  bool ok = add_rows (&builder);
  if (ok)
    {
      graph_apply_filters (graph);
      share_samples (graph, builder.data);
      add_arcs (&builder);
      if (graph->options->static_calls && graph->has_arcs)
        add_static_arcs (&builder);
      if (graph->options->by_line)
        add_blocks (&builder);
    }
  demangler_free (builder.demangler);
  map_free (&builder.edges);
  return ok;
}
