#include "gprof-multi/report/advice.h"

#include "gprof-multi/analysis/hot_path.h"
#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/object/advice.h"
#include "gprof-multi/report/runtime_advice.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/path.h"
#include "gprof-multi/support/quote.h"

#include <stdlib.h>
#include <string.h>

enum
{
  FEW_SAMPLES = 50
};

static const char how_to_count[]
    = "none were counted; for exact counts, record with --count='*'\n"
      "(GMON_COUNT), or compile with -pg or -finstrument-functions";

/* What is missing of the self time of one object.  */
struct gaps
{
  double nameless;
  double lineless; /* In the user's own code.  */
  double with_lines;
};

static struct gaps *
find_gaps (const struct profile *profile)
{
  struct gaps *gaps = xcalloc (profile->objects.count, sizeof *gaps);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      if (function->is_nameless)
        gaps[function->object].nameless += function->self_seconds;
    }
  for (size_t i = 0; profile->has_lines && i < profile->locations.count; i++)
    {
      const struct location *it = &profile->locations.items[i];
      struct gaps *gap = &gaps[profile->functions.items[it->function].object];
      if (it->place.file)
        gap->with_lines += it->seconds;
      else if (it->seconds > 0
               && is_own_code (profile, it->function, it->place))
        gap->lineless += it->seconds;
    }
  return gaps;
}

static void
advise_on_objects (string_list *advice, const struct profile *profile)
{
  struct gaps *gaps = find_gaps (profile);
  struct summary summary = summarize (profile);
  for (size_t row = 0; row < summary.objects.count; row++)
    {
      const struct profile_object *object = summary.objects.items[row].object;
      size_t i = (size_t)(object - profile->objects.items);
      double nameless = percent (gaps[i].nameless, profile->run_seconds);
      /* A warning has already named an object that was not found.  */
      if (!object->is_found || object->is_named || *object->path != '/')
        continue;
      if (nameless >= MUCH)
        {
          char *step = advice_for_names (object->real_path ?: object->path);
          char *printable = escape_text (step, "");
          *VECTOR_ADD (advice)
              = xasprintf ("%.0f%% in %s has no names: %s", nameless,
                           object->label, printable);
          free (printable);
          free (step);
        }
      /* Even with -g, compilers leave some instructions without a line.  */
      else if (percent (gaps[i].lineless, profile->run_seconds) >= MUCH
               && gaps[i].lineless > 2 * gaps[i].with_lines)
        *VECTOR_ADD (advice)
            = xasprintf ("for lines and inlined functions, build %s with -g",
                         object->label);
    }
  summary_free (&summary);
  free (gaps);
}

/* The busiest object whose calls are not counted, or NULL.  */
static const struct profile_object *
busiest_uncounted (const struct profile *profile, bool with_sleds)
{
  const struct profile_object *busiest = NULL;
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct profile_object *it = &profile->objects.items[i];
      if (*it->path == '/' && !it->instrumented && !it->coverage.functions
          && !it->libcalls && (it->has_sleds || !with_sleds)
          && (!busiest || it->self_seconds > busiest->self_seconds))
        busiest = it;
    }
  return busiest;
}

/* An object was built in order to be counted, or the calls of some objects are
   counted and those of a busy one are not.  */
static void
advise_on_uncounted (string_list *advice, const struct profile *profile)
{
  const struct profile_object *prepared = busiest_uncounted (profile, true);
  const struct profile_object *object
      = prepared ?: busiest_uncounted (profile, false);
  if (!prepared
      && (!object || !profile_counts_calls (profile)
          || percent (object->self_seconds, profile->run_seconds) < MUCH))
    return;
  char *name = escape_text (path_end (object->path, 1), "");
  char *quoted = shell_quote (name);
  *VECTOR_ADD (advice)
      = prepared ? xasprintf ("%s is built for counting but calls no hook: "
                              "record with --count=%s",
                              object->label, quoted)
                 : xasprintf ("to count more calls, record with --count=%s",
                              quoted);
  free (quoted);
  free (name);
}

string_list
advise (const struct profile *profile)
{
  const struct quality *quality = &profile->quality;
  string_list advice = { 0 };
  if (profile->is_classic)
    {
      *VECTOR_ADD (&advice)
          = xstrdup ("for measured totals and all libraries, record with "
                     "'gprof-multi run'");
      return advice;
    }
  advise_on_runtimes (&advice, profile);
  advise_on_objects (&advice, profile);
  if (percent (profile->kernel_seconds, profile->run_seconds) >= 2 * MUCH
      && !has_object (profile, GMON_KERNEL_PATH)
      && !has_note_on (profile, "kernel"))
    *VECTOR_ADD (&advice)
        = xstrdup ("for the kernel's own functions, record with --kernel");
  if (!(quality->sources & GMON_SOURCE_OUTSIDE)
      && !has_note_on (profile, "GMON_COUNT"))
    advise_on_uncounted (&advice, profile);
  bool is_part = profile->is_narrowed || profile->by_thread
                 || profile->window.is_set || profile->has_base
                 || quality->was_paused;
  if (quality->hz_asked && profile->samples < FEW_SAMPLES && !is_part)
    *VECTOR_ADD (&advice) = xasprintf (
        "few samples: run longer%s", quality->clock == GMON_CLOCK_CPU
                                         ? ", or see waiting with --clock=wall"
                                         : "");
  return advice;
}

const char *
advice_on_calls (const struct profile *profile)
{
  if (profile->by_thread)
    return "left out, since they are not counted by thread";
  if (profile->window.is_set)
    return "not counted in a stretch of the run, since they have no times";
  if (profile->quality.sources & GMON_SOURCE_OUTSIDE)
    return "not counted, since the process was recorded from outside";
  if (profile->quality.was_paused && !profile->functions.count)
    return "none; switch recording on with 'gprof-multi ctl on',\n"
           "GMON_SIGNAL or gmon_start";
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct profile_object *object = &profile->objects.items[i];
      if (object->instrumented || object->libcalls
          || object->coverage.functions)
        return "none were made to the objects that are counted";
    }
  if (has_note_on (profile, "GMON_COUNT")
      || has_note_on (profile, "GMON_LIBCALLS"))
    return "none were counted; the note says why";
  if (busiest_uncounted (profile, true))
    return "none were counted; a build with nop sleds needs --count "
           "(GMON_COUNT)";
  if (is_go_program (profile))
    return "not counted in Go code";
  return how_to_count;
}

bool
advice_is_to_count (const struct profile *profile)
{
  return !profile->is_classic && !profile_counts_calls (profile)
         && !has_object (profile, GMON_PYTHON_PATH)
         && !has_object (profile, GMON_JIT_PATH)
         && advice_on_calls (profile) == how_to_count;
}
