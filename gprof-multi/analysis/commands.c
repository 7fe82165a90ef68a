#include "gprof-multi/analysis/commands.h"

#include <stdlib.h>
#include <string.h>

static int
compare_rows (const void *left, const void *right)
{
  const struct command_row *a = left, *b = right;
  return a->seconds != b->seconds ? COMPARE (b->seconds, a->seconds)
                                  : strcmp (a->name, b->name);
}

command_rows
time_by_command (const struct profile *profile, bool by_program)
{
  command_rows rows = { 0 };
  struct map index = { 0 };
  for (size_t i = 0; i < profile->processes.count; i++)
    {
      const struct profile_process *process = &profile->processes.items[i];
      const char *name = by_program ? basename (process->program)
                                    : title_or_command (process);
      uint32_t fresh = (uint32_t)rows.count;
      uint32_t at = map_intern (&index, hash_string (name), 0, fresh);
      if (at >= rows.count)
        *VECTOR_ADD (&rows)
            = (struct command_row){ .name = name, .pid = process->pid };
      struct command_row *row = &rows.items[at];
      row->processes++;
      row->samples += process->samples;
      row->seconds += process->seconds;
      row->kernel_seconds += process->kernel_seconds;
    }
  if (rows.count)
    qsort (rows.items, rows.count, sizeof *rows.items, compare_rows);
  map_free (&index);
  return rows;
}
