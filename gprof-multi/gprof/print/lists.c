/* The sections that are plain lists: -i, -C, -r and -R.  */

#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/gprof/link_order.h"
#include "gprof-multi/gprof/print/sections.h"
#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void
print_file_name (FILE *out, const char *name, uint32_t version)
{
  fputs ("File `", out);
  print_escaped (out, name);
  fprintf (out, "' (version %" PRIu32 ") contains:\n", version);
}

static void
print_amount (FILE *out, uint64_t count, const char *thing)
{
  fprintf (out, "\t%" PRIu64 " %s%s\n", count, thing, count == 1 ? "" : "s");
}

static void
describe_classic (FILE *out, const struct classic_data *data)
{
  static const char *const records[CLASSIC_TAGS]
      = { "histogram record", "call-graph record",
          "basic-block count record" };
  for (size_t i = 0; i < data->files.count; i++)
    {
      const struct classic_file *file = &data->files.items[i];
      print_file_name (out, file->name, file->version);
      for (int tag = 0; tag < CLASSIC_TAGS; tag++)
        print_amount (out, file->records[tag], records[tag]);
    }
}

bool
print_file_info (const struct printer *to)
{
  const struct profile *profile = to->graph->profile;
  if (to->graph->classic)
    describe_classic (to->out, to->graph->classic);
  for (size_t i = 0; i < profile->processes.count; i++)
    {
      const struct profile_process *process = &profile->processes.items[i];
      if (i == 0 || strcmp (process->file, process[-1].file) != 0)
        print_file_name (to->out, process->file, GMON_FORMAT_VERSION);
      fprintf (to->out, "\tprocess %" PRIu32 ": ", process->pid);
      print_escaped (to->out, process->command);
      fputc ('\n', to->out);
      print_amount (to->out, process->samples, "sample");
    }
  return true;
}

/* ROW's symbol, and its library unless IS_BARE.  */
static void
put_symbol (const struct printer *to, const struct row *row, bool is_bare)
{
  const struct profile_object *object
      = &to->graph->profile->objects.items[row->object];
  print_escaped (to->out, row->symbol);
  if (!is_bare && !object->is_executable)
    fprintf (to->out, "@%s", object->label);
}

static void
print_count (const struct printer *to, const struct row *row, uint64_t address,
             uint64_t count)
{
  print_escaped (to->out, row->place.file ? row->place.file : "<unknown>");
  fprintf (to->out, ":%" PRIu32 ": (", row->place.line);
  put_symbol (to, row, false);
  fprintf (to->out, ":0x%" PRIx64 ") %" PRIu64 " executions", address, count);
  put_mark (to, row);
  put_text (to, "\n");
}

bool
print_counts (const struct printer *to)
{
  const struct graph *graph = to->graph;
  index_list rows = graph_counted_rows (graph);
  if (graph->is_measured && !profile_counts_calls (graph->profile))
    warning ("-C: %s", graph->profile->by_thread
                           ? "calls are not counted by thread"
                           : "no calls were counted; compile with -pg, or "
                             "name libraries in GMON_LIBCALLS");
  for (size_t i = 0; i < rows.count; i++)
    {
      const struct row *row = graph_row (graph, rows.items[i]);
      if (row->calls || (to->options->unused && row->is_counted))
        print_count (to, row, row->address, row->calls);
      FOR_GROUP (at, graph->blocks_of_row, rows.items[i])
      {
        const struct block_count *block = &graph->blocks.items[*at];
        if (block->count || to->options->unused)
          print_count (to, row, block->address, block->count);
      }
    }
  free (rows.items);
  note_marks (to);
  return true;
}

bool
print_function_order (const struct printer *to)
{
  index_list rows = order_functions (to->graph);
  bool is_one_object
      = rows.count
        && graph_row (to->graph, rows.items[0])->object
               == graph_row (to->graph, rows.items[rows.count - 1])->object;
  for (size_t i = 0; i < rows.count; i++)
    {
      put_symbol (to, graph_row (to->graph, rows.items[i]), is_one_object);
      put_text (to, "\n");
    }
  free (rows.items);
  return true;
}

bool
print_file_order (const struct printer *to)
{
  struct nm_table map;
  index_list symbols = { 0 };
  bool ok = nm_table_read (&map, to->options->file_map);
  if (ok)
    symbols = order_files (to->graph, &map);
  if (ok && !symbols.count)
    ok = fail ("%s: names no object file; make it with nm -A",
               to->options->file_map);
  for (size_t i = 0; i < symbols.count; i++)
    {
      print_escaped (to->out, map.symbols.items[symbols.items[i]].file);
      put_text (to, "\n");
    }
  free (symbols.items);
  nm_table_free (&map);
  return ok;
}
