#include "gprof-multi/attach/setting_options.h"

#include "gprof-multi/support/memory.h"

#include <string.h>

enum
{
  FIRST_SETTING = 1000
};

static bool
has_short_option (const struct setting *setting)
{
  return strcmp (setting->option, "out") == 0;
}

static bool
needs_argument (const struct setting *setting)
{
  return setting->argument && *setting->argument != '[';
}

struct option *
options_with_settings (const struct option *own)
{
  VECTOR (struct option) options = { 0 };
  for (const struct setting *row = setting_table; row->variable; row++)
    *VECTOR_ADD (&options) = (struct option){
      .name = row->option,
      .has_arg = needs_argument (row) ? required_argument : optional_argument,
      .val = FIRST_SETTING + (int)(row - setting_table),
    };
  do
    *VECTOR_ADD (&options) = *own;
  while (own++->name);
  return options.items;
}

const struct setting *
setting_for_option (int option)
{
  for (const struct setting *row = setting_table; row->variable; row++)
    if (option == 'o' ? has_short_option (row)
                      : option - FIRST_SETTING == row - setting_table)
      return row;
  return NULL;
}

void
print_setting_help (FILE *out, const struct setting *setting)
{
  fprintf (out, "  %s --%s", has_short_option (setting) ? "-o," : "   ",
           setting->option);
  if (needs_argument (setting))
    fprintf (out, "=%s", setting->argument);
  else if (setting->argument)
    fprintf (out, "[=%s", setting->argument + 1);
  fprintf (out, "  [%s]\n          %s\n", setting->variable, setting->help);
}
