#include "gprof-multi/report/processes.h"

#include "gprof-multi/analysis/commands.h"
#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  MANY_COMMANDS = 10,
  FIGURES_WIDTH = 54,
  MAX_COMMAND = 200 /* Columns; a compiler's command has thousands.  */
};

static void
print_command (FILE *out, const char *command, size_t columns)
{
  char *text = escape_text (command, "");
  size_t size = text_columns (text) <= columns
                    ? strlen (text)
                    : text_length_within (text, columns - strlen ("..."));
  fprintf (out, "  %.*s%s\n", (int)size, text, text[size] ? "..." : "");
  free (text);
}

static void
print_table (FILE *out, const struct profile *profile, command_rows rows,
             const char *kind, const char *heading, size_t columns)
{
  fprintf (out,
           "Time by %s:\n\n     %%   seconds    kernel   samples  count  "
           "process  %s\n",
           kind, heading);
  for (size_t i = 0; i < rows.count; i++)
    {
      const struct command_row *row = &rows.items[i];
      fprintf (out, "%6.2f %9.2f %9.2f %9" PRIu64 " %6zu ",
               percent (row->seconds, profile->seconds), row->seconds,
               row->kernel_seconds, row->samples, row->processes);
      if (row->processes == 1)
        fprintf (out, "%8" PRIu32, row->pid);
      else
        fprintf (out, "%8s", "all");
      print_command (out, row->name, columns);
    }
  putc ('\n', out);
}

void
print_processes (FILE *out, const struct profile *profile,
                 const struct screen *screen)
{
  size_t columns = screen->is_terminal
                       ? MAX (screen->columns, 80) - FIGURES_WIDTH
                       : MAX_COMMAND;
  command_rows commands = time_by_command (profile, false);
  command_rows programs = time_by_command (profile, true);
  print_table (out, profile, commands, "process", "command or title", columns);
  /* A build runs a few programs with a great many commands.  */
  if (commands.count > MANY_COMMANDS && programs.count < commands.count)
    print_table (out, profile, programs, "program", "program", columns);
  free (commands.items);
  free (programs.items);
}
