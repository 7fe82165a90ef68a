#include "gprof-multi/cli/prepare.h"

#include "gprof-multi/analysis/narrow.h"
#include "gprof-multi/analysis/stacks.h"
#include "gprof-multi/gprof/estimated_profile.h"
#include "gprof-multi/load/classic.h"
#include "gprof-multi/load/extended.h"
#include "gprof-multi/load/unused.h"
#include "gprof-multi/support/progress.h"

bool
profile_load (struct profile *profile, const struct inputs *inputs,
              const struct options *options)
{
  profile->is_classic = inputs->is_classic;
  if (inputs->is_classic
      && (options->show_threads || options->threads.count
          || options->processes.count))
    return fail ("%s: a classic profile knows no threads or processes; record "
                 "with 'gprof-multi run' to see them",
                 inputs->profiles.items[0].name);
  if (options->gprof.symbol_table
      && !nm_table_read (&profile->symbols, options->gprof.symbol_table))
    return false;
  if (!(inputs->is_classic ? classic_load : load_extended) (profile, inputs,
                                                            options))
    return false;
  progress_update (options->progress, "analysing", 0, 0);
  measure_stacks (profile);
  profile->run_seconds = profile->seconds;
  if (!profile->classic || !profile->classic->is_for_compat)
    profile_add_unused (profile, &options->gprof);
  profile_name (profile, !options->no_demangle);
  /* The text report makes its own estimates, under its filters.  */
  if (inputs->is_classic && !wants_gprof_sections (options))
    profile_estimate (profile);
  if (options->objects.count)
    profile_narrow (profile, &options->objects);
  return true;
}
