#include "gprof-multi/cli/options.h"

#include <stdlib.h>
#include <string.h>

static void *
field (struct options *options, const struct option_row *row)
{
  return (char *)options + row->data;
}

bool
option_set_flag (struct options *options, const struct option_row *row,
                 char *argument)
{
  (void)argument;
  *(bool *)field (options, row) = true;
  return true;
}

bool
option_set_string (struct options *options, const struct option_row *row,
                   char *argument)
{
  *(const char **)field (options, row) = argument;
  return true;
}

bool
option_add_string (struct options *options, const struct option_row *row,
                   char *argument)
{
  string_list *list = field (options, row);
  *VECTOR_ADD (list) = argument;
  return true;
}

bool
option_add_folders (struct options *options, const struct option_row *row,
                    char *argument)
{
  string_list *list = field (options, row);
  for (const char *at = argument; *at; at += strspn (at, ":"))
    {
      int length = (int)strcspn (at, ":");
      if (length)
        *VECTOR_ADD (list) = xasprintf ("%.*s", length, at);
      at += length;
    }
  return true;
}

void
options_free (struct options *options)
{
  string_list_free (&options->words);
  string_list_free (&options->object_path);
  nm_table_free (&options->symbols);
  gprof_options_free (&options->gprof);
  free (options->operands.items);
  free (options->objects.items);
  free (options->old_files.items);
  free (options->base_files.items);
  free (options->report.listed.items);
  free (options->report.disassembled.items);
  free (options->threads.items);
  free (options->processes.items);
}
