#include "gprof-multi/report/processes.h"

#include "gprof-multi/analysis/commands.h"
#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/report/brief_commands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum
{
  MANY_COMMANDS = 10,
  FIGURES_WIDTH = 40, /* On a terminal.  */
  MAX_COMMAND = 200   /* Columns; a compiler's command has thousands.  */
};

static string_list
names_of (command_rows rows, const struct screen *screen)
{
  const char **names = xcalloc (rows.count, sizeof *names);
  for (size_t i = 0; i < rows.count; i++)
    names[i] = rows.items[i].name;
  string_list briefs = brief_commands (
      names, rows.count,
      screen->is_terminal ? MAX (screen->columns, 60) - FIGURES_WIDTH
                          : MAX_COMMAND);
  free (names);
  return briefs;
}

/* A terminal gives the room of the samples to the commands.  */
static void
print_table (FILE *out, const struct profile *profile, command_rows rows,
             const char *kind, const char *heading,
             const struct screen *screen)
{
  int width = screen->is_terminal ? 7 : 9;
  string_list names = names_of (rows, screen);
  fprintf (out, "Time by %s:\n\n     %% %*s %*s%s  count  process  %s\n", kind,
           width, "seconds", width, "kernel",
           screen->is_terminal ? "" : "   samples", heading);
  for (size_t i = 0; i < rows.count; i++)
    {
      const struct command_row *row = &rows.items[i];
      fprintf (out, "%6.2f %*.2f %*.2f",
               percent (row->seconds, profile->seconds), width, row->seconds,
               width, row->kernel_seconds);
      if (!screen->is_terminal)
        fprintf (out, " %9" PRIu64, row->samples);
      if (row->processes == 1)
        fprintf (out, " %6d %8" PRIu32, 1, row->pid);
      else
        fprintf (out, " %6zu %8s", row->processes, "all");
      fprintf (out, "  %s\n", names.items[i]);
    }
  putc ('\n', out);
  string_list_free (&names);
}

void
print_processes (FILE *out, const struct profile *profile,
                 const struct screen *screen)
{
  command_rows commands = time_by_command (profile, false);
  command_rows programs = time_by_command (profile, true);
  print_table (out, profile, commands, "process", "command or title", screen);
  /* A build runs a few programs with a great many commands.  */
  if (commands.count > MANY_COMMANDS && programs.count < commands.count)
    print_table (out, profile, programs, "program", "program", screen);
  free (commands.items);
  free (programs.items);
}
