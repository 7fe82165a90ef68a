#include "gprof-multi/cli/prepare.h"

#include "gprof-multi/analysis/narrow.h"
#include "gprof-multi/analysis/rank_totals.h"
#include "gprof-multi/analysis/stacks.h"
#include "gprof-multi/gprof/build.h"
#include "gprof-multi/load/extended.h"
#include "gprof-multi/load/unused.h"
#include "gprof-multi/support/progress.h"

#include <stdlib.h>

static struct load_request
request_of (const struct options *options)
{
  return (struct load_request){
    .search = { (const char *const *)options->object_path.items,
                options->object_path.count },
    .symbols = &options->symbols,
    .processes = options->processes,
    .threads = options->threads,
    .wants_lines = options->format->wants_lines || options->gprof.by_line,
    .wants_weights = options->format->wants_weights || options->objects.count,
    .progress = options->progress,
    .file_format = options->gprof.file_format,
    .is_compat = options->gprof.compat,
  };
}

static bool
read_classic (struct subject *subject, const struct inputs *inputs,
              const struct options *options)
{
  if (options->report.show_threads || options->threads.count
      || options->processes.count)
    return fail ("%s: a classic profile knows no threads or processes; record "
                 "with 'gprof-multi run' to see them",
                 inputs->profiles.items[0].name);
  struct load_request request = request_of (options);
  subject->classic = xcalloc (1, sizeof *subject->classic);
  if (!classic_load (subject->classic, &subject->profile, inputs, &request))
    return false;
  if (subject->classic->blocks.count && !options->gprof.by_line)
    warning ("%s: has counts of basic blocks; -l shows them",
             inputs->profiles.items[0].name);
  return true;
}

static bool
read_extended (struct subject *subject, const struct inputs *inputs,
               const struct options *options)
{
  struct load_request request = request_of (options);
  request.take_rank_part = rank_totals_add;
  request.context = rank_totals_new (&subject->profile);
  bool ok = load_extended (&subject->profile, inputs, &request);
  subject->ranks = rank_totals_finish (request.context);
  return ok;
}

static bool
needs_unused (const struct subject *subject, const struct gprof_options *gprof)
{
  return !(subject->classic && subject->classic->is_for_compat)
         && (gprof->unused || gprof->static_calls
             || (gprof->asked
                 & (PART_SOURCE | PART_FUNCTION_ORDER | PART_FILE_ORDER)));
}

static enum sources
sources_needed (const struct subject *subject, const struct options *options)
{
  /* A diff tells static functions of one name apart by their files.  */
  if (options->old_files.count)
    return SOURCES_ALL;
  if (!options->report.has_sections)
    return options->format->sources;
  /* With nothing else to show, the report is a list of counts by line.  */
  const struct classic_data *classic = subject->classic;
  return gprof_needs_places (&options->gprof)
                 || (classic && !classic->histograms.count
                     && !classic->arcs.count)
             ? SOURCES_ALL
             : SOURCES_OF_STATICS;
}

bool
subject_load (struct subject *subject, const struct inputs *inputs,
              struct options *options)
{
  struct profile *profile = &subject->profile;
  const char *table = options->gprof.symbol_table;
  if (table && !options->symbols.symbols.count
      && !nm_table_read (&options->symbols, table))
    return false;
  if (!(inputs->is_classic ? read_classic : read_extended) (subject, inputs,
                                                            options))
    return false;
  progress_update (options->progress, "analysing", 0, 0);
  measure_stacks (profile);
  profile->run_seconds = profile->seconds;
  if (needs_unused (subject, &options->gprof))
    profile_add_unused (profile, options->gprof.static_calls);
  profile_name (profile, !options->gprof.no_demangle);
  /* The text report makes its own estimates, under its filters.  */
  if (subject->classic && !options->report.has_sections)
    profile_estimate (profile, subject->classic);
  if (options->objects.count)
    profile_narrow (profile, subject->ranks, &options->objects);
  profile_find_sources (profile, sources_needed (subject, options));
  return true;
}

void
subject_free (struct subject *subject)
{
  diff_free (subject->diff);
  ranks_free (subject->ranks);
  if (subject->classic)
    classic_data_free (subject->classic);
  free (subject->classic);
  profile_free (&subject->profile);
}
