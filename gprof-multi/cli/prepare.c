#include "gprof-multi/cli/prepare.h"

#include "gprof-multi/analysis/narrow.h"
#include "gprof-multi/analysis/rank_totals.h"
#include "gprof-multi/analysis/stacks.h"
#include "gprof-multi/gprof/build.h"
#include "gprof-multi/load/base.h"
#include "gprof-multi/load/extended.h"
#include "gprof-multi/load/pack.h"
#include "gprof-multi/load/runs.h"
#include "gprof-multi/load/unused.h"
#include "gprof-multi/load/window.h"
#include "gprof-multi/model/labels.h"
#include "gprof-multi/support/path.h"
#include "gprof-multi/support/progress.h"

#include <stdlib.h>

static bool
shows_inlines (const struct options *options)
{
  return options->inlines == INLINES_DEFAULT
             ? options->format->shows_inlines || options->report.wants_detail
             : options->inlines == INLINES_SHOWN;
}

static struct load_request
request_of (const struct options *options)
{
  return (struct load_request){
    .search = { (const char *const *)options->object_path.items,
                options->object_path.count },
    .symbols = &options->symbols,
    .processes = options->processes,
    .threads = options->threads,
    .stretch = options->stretch,
    .watch = options->watch,
    .wants_inner_lines
    = options->gprof.by_line && options->report.has_sections,
    .wants_inlines = shows_inlines (options),
    .wants_events = options->format->wants_events,
    .wants_code = options->report.wants_code || options->gprof.unused
                  || options->gprof.static_calls
                  || options->format->write == write_gmon
                  || (options->gprof.asked
                      & (PART_SOURCE | PART_FUNCTION_ORDER | PART_FILE_ORDER)),
    .wants_lines = options->format->wants_lines || options->report.wants_detail
                   || options->gprof.by_line,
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
  if (options->report.show_threads || options->report.show_processes
      || options->threads.count || options->processes.count)
    return fail ("%s: a classic profile knows no threads or processes; record "
                 "with 'gprof-multi run' to see them",
                 inputs->profiles.items[0].name);
  if (stretch_is_asked (&options->stretch) || options->base_files.count
      || options->format->write == write_pack)
    return fail (
        "%s: a classic profile has no timeline, earlier state or pack; record "
        "with 'gprof-multi run', and with --timeline for a stretch of time",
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
               struct base *base, const struct options *options)
{
  struct load_request request = request_of (options);
  request.base = base;
  if (options->format->write == write_pack)
    request.pack = subject->pack = pack_new ();
  request.take_rank_part = rank_totals_add;
  request.context = rank_totals_new (&subject->profile);
  bool ok = load_extended (&subject->profile, inputs, &request);
  subject->ranks = rank_totals_finish (request.context);
  /* A sum of several runs was made on purpose.  */
  if (ok && subject->profile.runs > 1 && inputs->profiles.count > 1
      && !options->watch)
    warn_of_mixed_runs (inputs, subject->profile.runs);
  if (ok && !inputs->has_folder)
    warn_of_partial_run (inputs);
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
  if (options->old_files.count || options->report.wants_detail)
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

static bool
output_spares (const struct inputs *inputs, const char *output)
{
  if (!output)
    return true;
  bool is_input = inputs->executable && same_file (output, inputs->executable);
  for (size_t i = 0; i < inputs->profiles.count; i++)
    is_input |= same_file (output, inputs->profiles.items[i].name);
  return !is_input
         || fail ("%s: is an input, and the report would replace it; give -o "
                  "another name",
                  output);
}

static bool
prepare (struct subject *subject, const struct inputs *inputs,
         struct base *base, struct options *options)
{
  struct profile *profile = &subject->profile;
  const char *table = options->gprof.symbol_table;
  if (!output_spares (inputs, options->output))
    return false;
  if (table && !options->symbols.symbols.count
      && !nm_table_read (&options->symbols, table))
    return false;
  if (inputs->is_classic ? !read_classic (subject, inputs, options)
                         : !read_extended (subject, inputs, base, options))
    return false;
  progress_update (options->progress, "analysing", 0, 0);
  measure_stacks (profile);
  profile->run_seconds = profile->seconds;
  if (needs_unused (subject, &options->gprof))
    profile_add_unused (profile, options->gprof.static_calls);
  if (!subject->classic
      && (options->gprof.unused || options->gprof.static_calls))
    warn_of_absent_code (profile);
  profile_label (
      profile,
      &(struct naming){ .demangle = !options->gprof.no_demangle,
                        .style = gprof_demangling_style (&options->gprof),
                        .short_names = options->short_names });
  /* The text report makes its own estimates, under its filters.  */
  if (subject->classic && !options->report.has_sections)
    profile_estimate (profile, subject->classic);
  if (options->objects.count)
    profile_narrow (profile, subject->ranks, &options->objects);
  profile_find_sources (profile, sources_needed (subject, options));
  return true;
}

static bool
read_base (struct base *base, const struct options *options)
{
  const string_list *files = &options->base_files;
  struct inputs inputs;
  bool ok = inputs_sort (&inputs, files->items, files->count);
  if (ok && (inputs.is_classic || inputs.executable))
    ok = fail ("%s: is no extended profile, as --base needs; save a state "
               "with 'gprof-multi -s'",
               files->items[0]);
  ok = ok && output_spares (&inputs, options->output)
       && base_load (base, &inputs);
  base->file = files->items[0];
  inputs_free (&inputs);
  return ok;
}

bool
subject_load (struct subject *subject, const struct inputs *inputs,
              struct options *options)
{
  struct base base = { 0 };
  bool has_base = options->base_files.count && !inputs->is_classic;
  bool ok = (!has_base || read_base (&base, options))
            && prepare (subject, inputs, has_base ? &base : NULL, options);
  base_free (&base);
  return ok;
}

bool
subject_load_old (struct subject *subject, const struct inputs *inputs,
                  struct options *options)
{
  return prepare (subject, inputs, NULL, options);
}

void
subject_free (struct subject *subject)
{
  pack_free (subject->pack);
  diff_free (subject->diff);
  ranks_free (subject->ranks);
  if (subject->classic)
    classic_data_free (subject->classic);
  free (subject->classic);
  profile_free (&subject->profile);
}
