#include "gprof-multi/report/head.h"

#include "gprof-multi/report/trust.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/path.h"
#include "gprof-multi/support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  TOPIC_WIDTH = 20,
  MAX_COMMAND = 200
};

static void
print_title (FILE *out, const struct profile_process *first,
             const struct screen *screen)
{
  char *command = escape_text (first->command, "");
  size_t length = text_length_within (command, MAX_COMMAND);
  char *title = xasprintf ("Profile of %.*s%s", (int)length, command,
                           command[length] ? "..." : "");
  screen_text (out, screen, STYLE_HEADING, title);
  putc ('\n', out);
  free (title);
  free (command);
}

/* Only a terminal breaks lines anew, so that scripts find a note whole.  */
static void
print_line (FILE *out, const struct trust_line *line,
            const struct screen *screen)
{
  string_list parts = { 0 };
  if (screen->is_terminal)
    text_wrap (&parts, line->text, screen->columns - TOPIC_WIDTH);
  else
    for (const char *at = line->text; *at; at += *at == '\n')
      {
        int length = (int)strcspn (at, "\n");
        *VECTOR_ADD (&parts) = xasprintf ("%.*s", length, at);
        at += length;
      }
  for (size_t i = 0; i < parts.count; i++)
    fprintf (out, "  %-*s%s\n", TOPIC_WIDTH - 2, i ? "" : line->topic,
             parts.items[i]);
  string_list_free (&parts);
}

/* OBJECT's label, and the name of the file that ran if that differs.  A
   terminal has no room for a label with which that name starts.  */
static void
append_object (char **line, const struct profile_object *object,
               const struct screen *screen)
{
  const char *real = path_end (object->real_path ?: object->path, 1);
  char *printable = escape_text (real, "");
  if (!strcmp (real, path_end (object->path, 1)))
    append (line, "%s", object->label);
  else if (screen->is_terminal
           && !strncmp (printable, object->label, strlen (object->label)))
    append (line, "%s", printable);
  else
    append (line, "%s (%s)", object->label, printable);
  free (printable);
}

static void
print_objects (FILE *out, const struct profile *profile,
               const struct summary *summary, const struct screen *screen)
{
  fputs ("\nTime by object:\n\n", out);
  screen_text (out, screen, STYLE_PLAIN, "     %      self      %     total");
  screen_text (out, screen, STYLE_PLAIN,
               "  self   seconds  total   seconds        calls   object");
  for (size_t i = 0; i < summary->objects.count; i++)
    {
      const struct object_row *row = &summary->objects.items[i];
      const struct profile_object *object = row->object;
      if (object->is_pseudo && object->self_seconds <= 0)
        continue;
      char *line
          = xasprintf ("%6.2f %9.2f %6.2f %9.2f ",
                       percent (object->self_seconds, profile->run_seconds),
                       object->self_seconds,
                       percent (object->total_seconds, profile->run_seconds),
                       object->total_seconds);
      if (row->counted)
        append (&line, "%12" PRIu64 "%c", row->calls,
                row->at_symbol ? '*' : ' ');
      append (&line, "%*s", row->counted ? 2 : 15, "");
      append_object (&line, object, screen);
      screen_text (out, screen, STYLE_PLAIN, line);
      free (line);
    }
  putc ('\n', out);
}

void
print_head (FILE *out, const struct profile *profile,
            const struct screen *screen)
{
  struct summary summary = summarize (profile);
  trust_lines lines = trust_describe (profile, &summary);
  print_title (out, profile->processes.items, screen);
  for (size_t i = 0; i < lines.count; i++)
    print_line (out, &lines.items[i], screen);
  print_objects (out, profile, &summary, screen);
  trust_free (&lines);
  summary_free (&summary);
}
