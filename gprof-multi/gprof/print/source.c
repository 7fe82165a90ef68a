/* -A: source files with counts in the margin.  */

#include "gprof-multi/gprof/annotation.h"
#include "gprof-multi/gprof/print/sections.h"
#include "gprof-multi/load/source_files.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/lines.h"
#include "gprof-multi/support/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  MARGIN = 16,
  FIGURES_WIDTH = 12,
  FIGURES_SIZE = 256
};

static void
print_margin (const struct printer *to, const struct line_note *note)
{
  char figures[FIGURES_SIZE] = "";
  size_t length = 0;
  bool is_rare = note->counts.count > 0;
  for (size_t i = 0; i < note->counts.count && length < FIGURES_SIZE / 2; i++)
    {
      is_rare &= note->counts.items[i] < to->options->min_count;
      length += (size_t)sprintf (figures + length, "%s%" PRIu64, i ? "," : "",
                                 note->counts.items[i]);
    }
  if (is_rare)
    length = (size_t)sprintf (figures, "#####");
  if (note->seconds > 0)
    snprintf (figures + length, FIGURES_SIZE - length, "%s%.*fs",
              length ? " " : "", to->decimals, note->seconds);
  if (*figures)
    fprintf (to->out, "%*s -> ", FIGURES_WIDTH, figures);
  else
    put_blanks (to, MARGIN);
}

/* Source may be in any encoding, so only control characters are escaped.  */
static void
print_source_line (FILE *out, const char *line)
{
  for (const unsigned char *at = (const unsigned char *)line; *at; at++)
    if ((*at < ' ' && *at != '\t' && *at != '\f') || *at == 0x7f)
      fprintf (out, "\\x%02x", *at);
    else
      putc_unlocked (*at, out);
  putc_unlocked ('\n', out);
}

static void
print_summary (const struct printer *to, const struct annotated_file *file)
{
  uint64_t top = to->options->table_length;
  double lines = (double)file->notes.count;
  bool by_time = to->graph->is_measured && !file->calls && file->busiest.count;
  if (top)
    fprintf (to->out, "\n\nTop %" PRIu64 " Lines:\n\n     Line %10s\n\n", top,
             by_time ? "Seconds" : "Count");
  for (size_t i = 0; i < top && i < file->busiest.count; i++)
    {
      const struct line_note *note
          = &file->notes.items[file->busiest.items[i]];
      if (by_time)
        fprintf (to->out, "%9" PRIu32 " %10.*f\n", note->line, to->decimals,
                 note->seconds);
      else
        fprintf (to->out, "%9" PRIu32 " %10" PRIu64 "\n", note->line,
                 note->calls);
    }
  /* A line that no sample hit may have run all the same.  */
  if (to->graph->is_measured && to->options->by_line)
    return;
  fprintf (to->out,
           "\nExecution Summary:\n\n"
           "%9zu   Executable lines in this file\n"
           "%9" PRIu64 "   Lines executed\n"
           "%9.2f   Percent of the file executed\n\n"
           "%9" PRIu64 "   Total number of line executions\n"
           "%9.2f   Average executions per line\n",
           file->notes.count, file->lines_run,
           100 * (double)file->lines_run / lines, file->calls,
           (double)file->calls / lines);
}

static void
print_text (const struct printer *to, const struct annotated_file *file,
            const struct text_lines *text)
{
  const struct line_note *note = file->notes.items;
  const struct line_note *end = note + file->notes.count;
  for (size_t i = 0; i < text->lines.count; i++)
    {
      if (note < end && note->line == i + 1)
        print_margin (to, note++);
      else
        put_blanks (to, MARGIN);
      print_source_line (to->out, text->lines.items[i]);
    }
  if (note < end && !to->graph->dialect->misplaces_lines)
    warning ("%s: has no line %" PRIu32 "; it has changed since it was built",
             file->place.file, note->line);
  print_summary (to, file);
}

/* NAME-ann, or NAME.2-ann and so on for further files of one base name.  */
static bool
write_apart (struct printer to, const annotation *files, size_t index,
             const struct text_lines *text)
{
  const char *base = basename (files->items[index].place.file);
  size_t namesakes = 0;
  for (size_t i = 0; i < index; i++)
    namesakes += !strcmp (basename (files->items[i].place.file), base);
  char *name = namesakes ? xasprintf ("%s.%zu-ann", base, namesakes + 1)
                         : xasprintf ("%s-ann", base);
  struct output output;
  bool ok = output_open (&output, name);
  if (ok)
    {
      to.out = output.stream;
      print_text (&to, &files->items[index], text);
      ok = output_close (&output, true);
    }
  free (name);
  return ok;
}

bool
print_source (const struct printer *to)
{
  annotation files = annotate (to->graph);
  struct source_files sources = { .profile = to->graph->profile,
                                  .folders = &to->options->source_path };
  bool ok = true, is_first = true;
  if (!files.count)
    warning ("no source line has a count; build with -g and -pg%s",
             to->graph->is_measured ? ", or add -l to see time by line" : "");
  for (size_t i = 0; ok && i < files.count; i++)
    {
      const struct source_file *source = source_file_of (
          &sources, files.items[i].object, files.items[i].place);
      bool is_read = source->is_usable;
      if (source->trouble)
        warning ("%s: %s", files.items[i].place.file, source->trouble);
      if (is_read && to->options->separate_files)
        ok = write_apart (*to, &files, i, &source->text);
      else if (is_read)
        {
          put_text (to, is_first ? "*** File " : "\n\f\n*** File ");
          print_escaped (to->out, files.items[i].place.file);
          put_text (to, ":\n");
          print_text (to, &files.items[i], &source->text);
          is_first = false;
        }
    }
  source_files_free (&sources);
  annotation_free (&files);
  return ok;
}
