/* The index of the call graph.  */

#include "gprof-multi/gprof/print/sections.h"

#include <inttypes.h>
#include <string.h>

enum
{
  COLUMNS = 3,
  TAG_END = 5,
  MAX_WIDTH = 10000,
  FIXED_TAG_WIDTH = 6,
  FIXED_NAME_WIDTH = 19,
  CYCLE_NAME_SIZE = sizeof "<cycle 4294967295>"
};

static const char *
cycle_name (const struct row *row, char *name)
{
  snprintf (name, CYCLE_NAME_SIZE, "<cycle %" PRIu32 ">", row->cycle);
  return name;
}

static void
put_fixed_cell (const struct printer *to, const struct row *row)
{
  char buffer[CYCLE_NAME_SIZE];
  bool clips = to->graph->dialect->clips_tags;
  snprintf (buffer, sizeof buffer,
            row->is_shown ? "[%" PRIu32 "]" : "(%" PRIu32 ")", row->number);
  fprintf (to->out, "%*.*s ", FIXED_TAG_WIDTH, clips ? FIXED_TAG_WIDTH : -1,
           buffer);
  fprintf (to->out, "%-*.*s", FIXED_NAME_WIDTH, clips ? FIXED_NAME_WIDTH : -1,
           row->kind == ROW_CYCLE ? cycle_name (row, buffer) : row->label);
}

/* Put ROW with its tag ending at TAG_COLUMN, when the line has come to
   COLUMN, and return the new COLUMN.  As in gprof, the blanks around a tag
   are not counted.  */
static int64_t
put_cell (const struct printer *to, const struct row *row, int64_t column,
          int64_t tag_column)
{
  char buffer[CYCLE_NAME_SIZE];
  column += tag_length (row);
  column += (int64_t)put_blanks (to, tag_column - column);
  put_blanks (to, 1);
  put_tag (to, row);
  put_blanks (to, 1);
  if (row->kind == ROW_CYCLE)
    return column + (int64_t)put_text (to, cycle_name (row, buffer));
  size_t length = put_name (to, row);
  if (row->is_local && row->place.file && !to->options->by_line)
    {
      length += put_text (to, " (");
      length += put_file (to, row->place.file);
      length += put_text (to, ")");
    }
  return column + (int64_t)length;
}

bool
print_index (const struct printer *to)
{
  const index_list *index = &to->graph->index;
  size_t lines = (index->count + COLUMNS - 1) / COLUMNS;
  uint64_t width = to->options->width;
  int64_t step
      = ((width < MAX_WIDTH ? (int64_t)width : MAX_WIDTH) - 1) / COLUMNS;
  put_text (to, "Index by function name\n\n");
  for (size_t line = 0; line < lines; line++)
    {
      int64_t column = 0, tag_column = TAG_END;
      for (size_t i = line; i < index->count; i += lines, tag_column += step)
        {
          const struct row *row = graph_row (to->graph, index->items[i]);
          prefetch_rows (to->graph, index, i);
          if (to->layout->has_fixed_cells)
            put_fixed_cell (to, row);
          else
            column = put_cell (to, row, column, tag_column);
        }
      put_text (to, "\n");
    }
  return true;
}
