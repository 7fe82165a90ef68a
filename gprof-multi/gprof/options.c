#include "gprof-multi/gprof/options.h"

#include <stdlib.h>

bool
gprof_needs_places (const struct gprof_options *options)
{
  for (size_t i = 0; i < options->choices.count; i++)
    {
      const struct choice *choice = &options->choices.items[i];
      if (choice->spec.file || choice->spec.line || choice->callee.file
          || choice->callee.line)
        return true;
    }
  return options->by_line || options->inline_files
         || (options->asked & (PART_COUNTS | PART_SOURCE));
}

const char *
gprof_demangling_style (const struct gprof_options *options)
{
  return options->compat && !options->demangling ? "auto"
                                                 : options->demangling;
}

void
gprof_options_free (struct gprof_options *options)
{
  for (size_t i = 0; i < options->choices.count; i++)
    {
      symspec_free (&options->choices.items[i].spec);
      symspec_free (&options->choices.items[i].callee);
    }
  free (options->choices.items);
  string_list_free (&options->source_path);
}
