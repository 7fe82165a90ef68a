/* -A: source files with counts in the margin.  */

#include "gprof-multi/gprof/annotation.h"
#include "gprof-multi/gprof/print/sections.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/lines.h"
#include "gprof-multi/support/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum
{
  MARGIN = 16,
  FIGURES_WIDTH = 12,
  FIGURES_SIZE = 256
};

/* The debug data could name a device or a pipe.  */
static bool
is_regular (const char *path)
{
  struct stat status;
  return stat (path, &status) == 0 && S_ISREG (status.st_mode);
}

/* PATH itself, or the longest end of it that is in one of FOLDERS or in the
   current one.  NULL if there is none.  */
static char *
find_source (const char *path, const string_list *folders)
{
  if (is_regular (path))
    return xstrdup (path);
  for (size_t i = 0; i <= folders->count; i++)
    for (const char *end = path; end; end = strchr (end + 1, '/'))
      {
        char *moved
            = xasprintf ("%s/%s", i < folders->count ? folders->items[i] : ".",
                         end + (*end == '/'));
        if (is_regular (moved))
          return moved;
        free (moved);
        if (!*end)
          break;
      }
  return NULL;
}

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
  if (top)
    fprintf (to->out, "\n\nTop %" PRIu64 " Lines:\n\n     Line      Count\n\n",
             top);
  for (size_t i = 0; i < top && i < file->busiest.count; i++)
    {
      const struct line_note *note
          = &file->notes.items[file->busiest.items[i]];
      fprintf (to->out, "%9" PRIu32 " %10" PRIu64 "\n", note->line,
               note->calls);
    }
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
             file->path, note->line);
  print_summary (to, file);
}

/* NAME-ann, or NAME.2-ann and so on for further files of one base name.  */
static bool
write_apart (struct printer to, const annotation *files, size_t index,
             const struct text_lines *text)
{
  const char *base = basename (files->items[index].path);
  size_t namesakes = 0;
  for (size_t i = 0; i < index; i++)
    namesakes += !strcmp (basename (files->items[i].path), base);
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

/* A source that cannot be read gets a message, and the others go on.  */
static bool
read_source (const struct printer *to, const char *path,
             struct text_lines *text)
{
  char *found = find_source (path, &to->options->source_path);
  bool ok = found && text_lines_read (text, found);
  if (!found)
    warning ("%s: cannot find this source; give its folder with "
             "--directory-path",
             path);
  free (found);
  return ok;
}

bool
print_source (const struct printer *to)
{
  annotation files = annotate (to->graph);
  bool ok = true, is_first = true;
  if (!files.count)
    warning ("no source line has a count; build with -g and -pg%s",
             to->graph->is_measured ? ", or add -l to see time by line" : "");
  for (size_t i = 0; ok && i < files.count; i++)
    {
      struct text_lines text = { 0 };
      bool is_read = read_source (to, files.items[i].path, &text);
      if (is_read && to->options->separate_files)
        ok = write_apart (*to, &files, i, &text);
      else if (is_read)
        {
          put_text (to, is_first ? "*** File " : "\n\f\n*** File ");
          print_escaped (to->out, files.items[i].path);
          put_text (to, ":\n");
          print_text (to, &files.items[i], &text);
          is_first = false;
        }
      text_lines_free (&text);
    }
  annotation_free (&files);
  return ok;
}
