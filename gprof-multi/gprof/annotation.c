#include "gprof-multi/gprof/annotation.h"

#include <stdlib.h>
#include <string.h>

static int
by_file_and_line (const void *graph, uint32_t left, uint32_t right)
{
  const struct row *a = graph_row (graph, left), *b = graph_row (graph, right);
  int order = strcmp (a->place.file, b->place.file);
  return order ? order : COMPARE (a->place.line, b->place.line);
}

static int
by_calls (const void *context, uint32_t left, uint32_t right)
{
  const struct line_note *notes = context;
  return COMPARE (notes[right].calls, notes[left].calls)
             ?: COMPARE (notes[right].seconds, notes[left].seconds);
}

static void
add_row (const struct graph *graph, struct annotated_file *file,
         uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  if (!file->notes.count
      || file->notes.items[file->notes.count - 1].line != row->place.line)
    VECTOR_ADD (&file->notes)->line = row->place.line;
  struct line_note *note = &file->notes.items[file->notes.count - 1];
  if (row->kind == ROW_FUNCTION && row->is_counted)
    {
      if (!note->is_counted)
        {
          *VECTOR_ADD (&note->counts) = 0;
          memmove (note->counts.items + 1, note->counts.items,
                   (note->counts.count - 1) * sizeof *note->counts.items);
        }
      note->is_counted = true;
      note->counts.items[0] = note->calls += row->calls;
    }
  FOR_GROUP (block, graph->blocks_of_row, index)
  {
    uint64_t count = graph->blocks.items[*block].count;
    if (!graph->options->all_lines || !note->counts.count
        || note->counts.items[note->counts.count - 1] != count)
      *VECTOR_ADD (&note->counts) = count;
  }
  if (graph->is_measured && graph->options->by_line)
    note->seconds += row->listed;
}

/* Sum FILE up, and tell whether anything in it ran.  */
static bool
finish_file (const struct graph *graph, struct annotated_file *file)
{
  bool has_run = false, has_carry = false;
  uint64_t carry = 0;
  for (uint32_t i = 0; i < file->notes.count; i++)
    {
      struct line_note *note = &file->notes.items[i];
      if (note->counts.count)
        carry = note->counts.items[note->counts.count - 1], has_carry = true;
      else if (graph->options->all_lines && has_carry && !graph->is_measured)
        *VECTOR_ADD (&note->counts) = carry;
      bool ran = note->seconds > 0;
      for (size_t j = 0; j < note->counts.count; j++)
        ran |= note->counts.items[j] > 0;
      has_run |= ran;
      file->lines_run
          += graph->dialect->marked_lines_ran ? note->counts.count > 0 : ran;
      file->calls += note->calls;
      if (note->calls)
        *VECTOR_ADD (&file->busiest) = i;
    }
  for (uint32_t i = 0; !file->calls && i < file->notes.count; i++)
    if (file->notes.items[i].seconds > 0)
      *VECTOR_ADD (&file->busiest) = i;
  sort_indexes (file->busiest.items, file->busiest.count, by_calls,
                file->notes.items);
  return has_run;
}

static void
free_file (struct annotated_file *file)
{
  for (size_t i = 0; i < file->notes.count; i++)
    free (file->notes.items[i].counts.items);
  free (file->notes.items);
  free (file->busiest.items);
}

static bool
has_note (const struct graph *graph, uint32_t index)
{
  const struct row *row = graph_row (graph, index);
  return row->place.file && row_is_listed (graph, row, PART_SOURCE)
         && (row->is_counted || graph->options->by_line);
}

annotation
annotate (const struct graph *graph)
{
  index_list rows = { 0 };
  for (uint32_t i = 0; i < graph->first_cycle; i++)
    if (has_note (graph, i))
      *VECTOR_ADD (&rows) = i;
  sort_indexes (rows.items, rows.count, by_file_and_line, graph);

  annotation files = { 0 };
  for (size_t i = 0; i < rows.count;)
    {
      struct annotated_file file
          = { .place = graph_row (graph, rows.items[i])->place,
              .object = graph_row (graph, rows.items[i])->object };
      while (i < rows.count
             && !strcmp (graph_row (graph, rows.items[i])->place.file,
                         file.place.file))
        add_row (graph, &file, rows.items[i++]);
      if (finish_file (graph, &file) || graph->options->unused)
        *VECTOR_ADD (&files) = file;
      else
        free_file (&file);
    }
  free (rows.items);
  return files;
}

void
annotation_free (annotation *files)
{
  for (size_t i = 0; i < files->count; i++)
    free_file (&files->items[i]);
  free (files->items);
}
