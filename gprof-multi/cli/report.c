#include "gprof-multi/cli/report.h"

#include "gprof-multi/analysis/narrow.h"
#include "gprof-multi/cli/compare.h"
#include "gprof-multi/cli/prepare.h"
#include "gprof-multi/load/classic.h"
#include "gprof-multi/load/runs.h"
#include "gprof-multi/load/sum.h"
#include "gprof-multi/support/output.h"
#include "gprof-multi/support/pager.h"
#include "gprof-multi/support/progress.h"

#include <stdlib.h>
#include <unistd.h>

/* An object that only one side of a comparison has is a change to show.  */
static bool
check_objects (const struct profile *profile, const struct profile *old,
               const struct options *options)
{
  return !options->objects.count || !profile_is_narrowed_away (profile)
         || !profile_is_narrowed_away (old)
         || fail ("--object=%s: no such object has calls or time; a report "
                  "without --object lists those that have",
                  options->objects.items[0]);
}

/* Like gprof's, -s alone prints nothing.  */
static bool
wants_report (const struct options *options)
{
  return !options->sum || options->output || options->report.show_threads
         || options->report.show_processes || options->gprof.asked
         || !options->report.has_sections;
}

static bool
write_sum (const struct subject *subject, const struct inputs *inputs,
           const struct options *options)
{
  const char *path = "gmon.sum";
  return subject->classic
             ? classic_sum (subject->classic, path, options->gprof.compat)
             : sum_extended (inputs, path);
}

static bool
write_paged (const struct subject *subject, const struct options *options)
{
  struct buffer text;
  bool ok = options->format->write (buffer_open (&text), subject,
                                    &options->report);
  buffer_close (&text);
  progress_update (options->progress, NULL, 0, 0);
  page (text.bytes, text.size, options->report.screen.rows);
  free (text.bytes);
  return ok;
}

static bool
write_report (const struct subject *subject, const struct options *options)
{
  struct output output;
  if (!output_open (&output, options->output))
    return false;
  progress_update (options->progress, "writing the report", 0, 0);
  if (options->format->is_binary && isatty (fileno (output.stream)))
    return output_close (
        &output, fail ("--format=%s is binary; name a file for it with -o",
                       options->format->name));
  if (options->is_paged)
    return output_close (&output, write_paged (subject, options));
  FILE *out = progress_until_written (options->progress, output.stream);
  bool ok = options->format->write (out, subject, &options->report);
  if (out != output.stream)
    fclose (out);
  return output_close (&output, ok);
}

int
make_report (struct options *options)
{
  struct inputs inputs;
  struct subject new = { 0 }, old = { 0 };
  options->progress = progress_start ();
  progress_update (options->progress, "reading profiles", 0, 0);
  bool ok = inputs_sort (&inputs, options->operands.items,
                         options->operands.count);
  if (ok && options->whole_run)
    inputs_complete_runs (&inputs);
  ok = ok && subject_load (&new, &inputs, options)
       && load_old (&old, &inputs, options)
       && check_objects (&new.profile, &old.profile, options)
       && compare_with_old (&new, &old.profile, options)
       && (!options->sum || write_sum (&new, &inputs, options))
       && (!wants_report (options) || write_report (&new, options));
  progress_stop (options->progress);
  int status = !ok                                 ? EXIT_BAD_INPUT
               : within_limits (new.diff, options) ? EXIT_SUCCESS
                                                   : EXIT_GREW;
  subject_free (&old);
  subject_free (&new);
  inputs_free (&inputs);
  return status;
}
