#include "gprof-multi/report/trust.h"

#include "gprof-multi/report/advice.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

enum
{
  TEXT_WIDTH = 59,
  BRIEF_TOPIC_WIDTH = 9,
  MAX_OBJECTS = 8, /* That are named for having no hooks.  */
  NOTABLE = 5,   /* The percentage of unsampled time that draws a warning.  */
  MAX_LISTED = 5 /* Processes that are named for having ended in one way.  */
};

/* The line takes over TEXT.  */
static void
add (trust_lines *lines, enum trust_kind kind, const char *topic, char *text)
{
  *VECTOR_ADD (lines) = (struct trust_line){ kind, topic, text, false };
}

static void
add_essential (trust_lines *lines, enum trust_kind kind, const char *topic,
               char *text)
{
  *VECTOR_ADD (lines) = (struct trust_line){ kind, topic, text, true };
}

/* TEXT and then MORE, both of which this consumes.  */
static char *
join (char *text, char *more)
{
  size_t length = strlen (text), size = strlen (more) + 1;
  text = xreallocarray (text, length + size, 1);
  memcpy (text + length, more, size);
  free (more);
  return text;
}

static void
add_processes (trust_lines *lines, const struct profile *profile,
               const struct summary *summary)
{
  const struct profile_process *first = profile->processes.items;
  if (profile->processes.count > 1)
    {
      add (lines, TRUST_FIGURE, "Merged:",
           xasprintf ("%zu processes of %zu run%s", profile->processes.count,
                      summary->runs, plural (summary->runs)));
      return;
    }
  char *text = join (xasprintf ("%" PRIu32 " on ", first->pid),
                     escape_text (first->host, ""));
  if (first->rank >= 0)
    text = join (text, xasprintf (", rank %" PRId32, first->rank));
  add (lines, TRUST_FIGURE, "Process:", text);
}

char *
trust_time_of_day (const struct profile *profile, double seconds)
{
  time_t when = (time_t)((double)profile->start_ns / 1e9 + seconds);
  struct tm parts = { 0 };
  char text[64] = "";
  localtime_r (&when, &parts);
  strftime (text, sizeof text, "%F %T", &parts);
  return xstrdup (text);
}

static void
add_times (trust_lines *lines, const struct profile *profile)
{
  add (lines, TRUST_FIGURE, "Started:", trust_time_of_day (profile, 0));
  const struct window *window = &profile->window;
  if (window->is_set)
    {
      char *text = xasprintf ("%.3f to %.3f s into the run, from ",
                              window->from, window->to);
      add_essential (lines, TRUST_REMARK, "Stretch:",
                     join (text, trust_time_of_day (profile, window->from)));
    }
  if (profile->has_base)
    add_essential (lines, TRUST_REMARK, "Base:",
                   xstrdup ("only what came after the earlier state is here"));
}

static void
add_ends (trust_lines *lines, const struct profile *profile,
          const struct summary *summary, enum process_end end)
{
  static const char *const words[] = {
    [END_EXECED] = "went on to exec another program, which has its own file",
    [END_SNAPSHOT] = "had not ended when this snapshot was taken",
    [END_STILL_RUNNING] = "is still running; these are its figures so far",
    [END_DETACHED] = "ran on when the recording ended",
    [END_ABNORMAL]
    = "did not end normally: it was killed, crashed or exited without libc",
  };
  enum trust_kind kind = end == END_EXECED || end == END_DETACHED
                             ? TRUST_REMARK
                             : TRUST_WARNING;
  size_t listed = 0;
  for (size_t i = 0; i < profile->processes.count && listed < MAX_LISTED; i++)
    if (profile->processes.items[i].end == end)
      add (lines, kind, listed++ ? "" : "State:",
           xasprintf ("process %" PRIu32 " %s",
                      profile->processes.items[i].pid, words[end]));
  if (listed < summary->ends[end])
    add (lines, kind, "",
         xasprintf ("and so on for %zu more", summary->ends[end] - listed));
}

static void
add_state (trust_lines *lines, const struct profile *profile,
           const struct summary *summary)
{
  add_ends (lines, profile, summary, END_ABNORMAL);
  add_ends (lines, profile, summary, END_STILL_RUNNING);
  add_ends (lines, profile, summary, END_SNAPSHOT);
  if (profile->processes.count == 1)
    add_ends (lines, profile, summary, END_EXECED);
  add_ends (lines, profile, summary, END_DETACHED);
  if (profile->is_narrowed)
    add_essential (
        lines, TRUST_REMARK, "Narrowed:",
        xasprintf ("to %.2f seconds by --object; other callers are <outside>",
                   profile->seconds));
  if (profile->quality.was_paused)
    add (lines, TRUST_WARNING, "Recording:",
         xasprintf ("%s; only what ran while it was on is here",
                    profile->quality.is_paused ? "is paused now"
                                               : "was paused for a time"));
}

char *
trust_sources (const struct quality *quality)
{
  char *text = xstrdup ("");
  for (const struct source_name *it = source_names; it->source; it++)
    if (quality->sources & it->source)
      text = join (text, xasprintf ("%s%s", *text ? ", " : "", it->words));
  return *text ? text : join (text, xstrdup ("none"));
}

static void
add_source (trust_lines *lines, const struct quality *quality)
{
  bool was_refused = quality->sources & GMON_SOURCE_PERF_REFUSED;
  char *text = trust_sources (quality);
  if (was_refused)
    text
        = join (text, xstrdup (quality->sources & GMON_SOURCE_PERF
                                   ? " (some threads were refused perf events)"
                                   : " (perf events were refused)"));
  add (lines, was_refused ? TRUST_WARNING : TRUST_FIGURE, "Source:", text);
}

static void
add_rate (trust_lines *lines, const struct quality *quality,
          const struct summary *summary)
{
  char *text = xasprintf ("%" PRIu32 " Hz asked", quality->hz_asked);
  if (quality->least_hz_asked != quality->hz_asked)
    text = join (xasprintf ("%" PRIu32 " to ", quality->least_hz_asked), text);
  if (!isnan (summary->hz_reached))
    text = join (text, xasprintf (", %.0f Hz reached", summary->hz_reached));
  if (!quality->hz_asked)
    text = join (text, xstrdup (", so time was not measured"));
  add (lines, quality->hz_asked ? TRUST_FIGURE : TRUST_REMARK, "Rate:", text);
}

static void
add_lost_samples (trust_lines *lines, const struct quality *quality)
{
  bool lost_time = quality->lost_seconds > 0;
  char *text = xasprintf ("%" PRIu64, quality->lost_samples);
  if (lost_time)
    text = join (text,
                 xasprintf (" (%.2f seconds, which are in no figure below)",
                            quality->lost_seconds));
  add (lines, lost_time ? TRUST_WARNING : TRUST_FIGURE, "Samples lost:", text);
}

/* Above NOTABLE percent, say how much time no sample saw, and why.  */
static void
add_unsampled (trust_lines *lines, const struct profile *profile)
{
  static const char *const causes[GMON_CAUSES] = {
    [GMON_CAUSE_START] = "in starting processes and threads",
    [GMON_CAUSE_END] = "in ending processes and threads",
    [GMON_CAUSE_BLOCKED_SIGNAL]
    = "while the program blocked the sampling signal",
    [GMON_CAUSE_WITHHELD] = "while the kernel sent no samples",
    [GMON_CAUSE_SANDBOX] = "in the program's sandbox (try --source=outside)",
    [GMON_CAUSE_NO_SOURCE] = "with neither a timer nor a perf event",
    [GMON_CAUSE_STOPPED] = "while the process was stopped",
    [GMON_CAUSE_NO_PROC] = "while /proc could not be read",
    [GMON_CAUSE_IO_URING]
    = "in threads whose io_uring waits a sample would end",
    [GMON_CAUSE_LOST] = "while samples came faster than they were read",
    [GMON_CAUSE_KERNEL] = "in the kernel, where sampling is not permitted",
  };
  const struct quality *quality = &profile->quality;
  double share = percent (quality->unsampled_seconds, profile->run_seconds);
  if (share <= NOTABLE)
    return;
  char *text = xasprintf ("%.1f%% of the time has no stack", share);
  double unexplained = quality->unsampled_seconds;
  for (size_t cause = 0; cause < GMON_CAUSES; cause++)
    {
      double seconds = quality->unsampled_by_cause[cause];
      if (!causes[cause] || seconds < quality->unsampled_seconds / 10)
        continue;
      append (&text, ";\n%.1f%% %s", percent (seconds, profile->run_seconds),
              causes[cause]);
      unexplained -= seconds;
    }
  if (unexplained > quality->unsampled_seconds / 2)
    append (&text,
            ";\n%.1f%% in short threads or with the sampling signal blocked",
            percent (unexplained, profile->run_seconds));
  add (lines, TRUST_WARNING, "Unsampled:", text);
}

/* Add the shares of the states from FIRST to LAST to *TEXT.  */
static void
append_states (char **text, const struct profile *profile,
               enum time_state first, enum time_state last)
{
  static const char *const words[TIME_STATES] = {
    [STATE_SYSTEM_CALL] = "in system calls",
    [STATE_PAGE_FAULT] = "in page faults",
    [STATE_KERNEL] = "for other causes",
    [STATE_RUNNABLE] = "waiting for a core",
    [STATE_BLOCKED] = "blocked",
  };
  for (enum time_state state = first; state <= last; state++)
    {
      double share = percent (profile->quality.seconds_by_state[state],
                              profile->run_seconds);
      if (share >= 0.5)
        append (text, "%s%.1f%% %s", *text ? ", " : "", share, words[state]);
    }
}

static void
add_states (trust_lines *lines, const struct profile *profile)
{
  const double *seconds = profile->quality.seconds_by_state;
  char *kernel = NULL, *waiting = NULL;
  if (percent (seconds[STATE_SYSTEM_CALL] + seconds[STATE_PAGE_FAULT],
               profile->run_seconds)
      >= 1)
    append_states (&kernel, profile, STATE_SYSTEM_CALL, STATE_KERNEL);
  else if (percent (seconds[STATE_KERNEL], profile->run_seconds) >= 1)
    kernel = xasprintf ("%.1f%%",
                        percent (seconds[STATE_KERNEL], profile->run_seconds));
  append_states (&waiting, profile, STATE_RUNNABLE, STATE_BLOCKED);
  if (kernel)
    add_essential (lines, TRUST_FIGURE, "Kernel:", kernel);
  if (waiting)
    add_essential (lines, TRUST_FIGURE, "Waiting:", waiting);
}

static void
add_stacks (trust_lines *lines, const struct quality *quality,
            const struct summary *summary)
{
  static const char *const reasons[] = {
    [GMON_WALK_NO_RULE] = "with no unwind rule",
    [GMON_WALK_BAD_READ] = "at unreadable memory",
    [GMON_WALK_TOO_DEEP] = "too deep",
  };
  if (isnan (summary->whole_share))
    return;
  /* Rounded down, so that 100% means all.  */
  char *text
      = xasprintf ("%.1f%%", floor (1000 * summary->whole_share + 1e-9) / 10);
  if (summary->cut_stacks)
    text = join (text, xasprintf ("; %" PRIu64 " cut", summary->cut_stacks));
  const char *separator = ":";
  for (size_t end = GMON_WALK_NO_RULE; end < COUNT_OF (reasons); end++)
    if (quality->samples_by_end[end])
      {
        text = join (text,
                     xasprintf ("%s %" PRIu64 " %s", separator,
                                quality->samples_by_end[end], reasons[end]));
        separator = ",";
      }
  add (lines, summary->cut_stacks ? TRUST_REMARK : TRUST_FIGURE,
       "Whole stacks:", text);
}

/* Add ITEM to the list *TEXT, on a new line if the last is full.  */
static void
append_item (char **text, const char *item)
{
  const char *line = *text ? strrchr (*text, '\n') ?: *text : "";
  bool fits = strlen (line) + strlen (item) + 2 <= TEXT_WIDTH;
  append (text, "%s%s", !*text ? "" : fits ? ", " : ",\n", item);
}

static void
add_uninstrumented (trust_lines *lines, const struct summary *summary)
{
  char *text = NULL;
  size_t count = 0;
  for (size_t i = 0; i < summary->objects.count; i++)
    {
      const struct profile_object *object = summary->objects.items[i].object;
      if (!object->instrumented && !object->coverage.functions
          && !object->is_pseudo && !object->is_named && ++count <= MAX_OBJECTS)
        append_item (&text, object->label);
    }
  if (count > MAX_OBJECTS)
    {
      char *rest = xasprintf ("and %zu more", count - MAX_OBJECTS);
      append_item (&text, rest);
      free (rest);
    }
  if (text)
    add (lines, TRUST_REMARK, "Not instrumented:", text);
}

/* How much of each patched object is counted.  */
static void
add_coverage (trust_lines *lines, const struct summary *summary)
{
  const char *topic = "Counted:";
  for (size_t i = 0; i < summary->objects.count; i++)
    {
      const struct profile_object *object = summary->objects.items[i].object;
      const struct coverage *it = &object->coverage;
      if (!it->functions)
        continue;
      /* Rounded down, so that 100% means all.  */
      char *text = xasprintf (
          "%s, %.1f%% of its %" PRIu32 " functions", object->label,
          floor (1000.0 * it->counted / it->functions) / 10, it->functions);
      if (it->undescribed > 0.01)
        append (&text,
                ";\n%.0f%% of its code has no unwind data, and is not counted",
                100 * it->undescribed);
      add (lines, it->counted < it->functions ? TRUST_REMARK : TRUST_FIGURE,
           topic, text);
      topic = "";
    }
}

/* What must be known of the counts, or NULL.  */
static const char *
about_calls (const struct profile *profile, const struct summary *summary)
{
  if (summary->counted && !summary->counted_at_symbol)
    return NULL;
  if (summary->counted_at_symbol)
    return "counts marked * (GMON_LIBCALLS) cover only calls through\n"
           "the dynamic symbol";
  return advice_on_calls (profile);
}

trust_lines
trust_describe (const struct profile *profile, const struct summary *summary)
{
  const struct quality *quality = &profile->quality;
  trust_lines lines = { 0 };
  add_processes (&lines, profile, summary);
  add_times (&lines, profile);
  add_state (&lines, profile, summary);
  add (&lines, TRUST_FIGURE, "Clock:",
       xasprintf ("%s, %.2f seconds in %" PRIu64 " sample%s",
                  clock_name (quality->clock), profile->run_seconds,
                  summary->samples, plural (summary->samples)));
  add_states (&lines, profile);
  add_source (&lines, quality);
  add_rate (&lines, quality, summary);
  add_lost_samples (&lines, quality);
  add_unsampled (&lines, profile);
  add_stacks (&lines, quality, summary);
  add_coverage (&lines, summary);
  if (!(quality->sources & GMON_SOURCE_OUTSIDE))
    add_uninstrumented (&lines, summary);
  if (quality->lost_calls)
    add (&lines, TRUST_WARNING, "Calls dropped:",
         xasprintf ("%" PRIu64
                    " found no room in the file, so counts are too low",
                    quality->lost_calls));
  const char *calls = about_calls (profile, summary);
  if (calls)
    add (&lines, TRUST_REMARK, "Calls:", xstrdup (calls));
  for (size_t i = 0; i < quality->notes.count; i++)
    add (&lines, TRUST_WARNING,
         "Note:", escape_text (quality->notes.items[i], ""));
  string_list advice = advise (profile);
  for (size_t i = 0; i < advice.count; i++)
    add (&lines, TRUST_REMARK, i ? "" : "To see more:", advice.items[i]);
  free (advice.items);
  return lines;
}

static void
add_wrapped (string_list *lines, const struct trust_line *line, size_t columns)
{
  int indent = (int)MAX (strlen (line->topic) + 1, BRIEF_TOPIC_WIDTH);
  string_list parts = { 0 };
  text_wrap (&parts, line->text, columns - indent);
  for (size_t i = 0; i < parts.count; i++)
    *VECTOR_ADD (lines)
        = xasprintf ("%-*s%s", indent, i ? "" : line->topic, parts.items[i]);
  string_list_free (&parts);
}

void
trust_briefly (const struct profile *profile, size_t columns,
               string_list *facts, string_list *warnings)
{
  if (profile->is_classic)
    return;
  struct summary summary = summarize (profile);
  trust_lines all = trust_describe (profile, &summary);
  for (size_t i = 0; i < all.count; i++)
    {
      const struct trust_line *it = &all.items[i];
      string_list *lines = it->kind == TRUST_WARNING ? warnings
                           : it->is_essential        ? facts
                                                     : NULL;
      if (lines && *it->topic)
        add_wrapped (lines, it, columns);
    }
  trust_free (&all);
  summary_free (&summary);
}

char *
trust_title (const struct profile *profile, size_t columns)
{
  char *figures = xasprintf ("%.2f s", profile->run_seconds);
  if (profile->is_classic)
    append (&figures, "; totals are estimates");
  else
    {
      append (&figures, " %s",
              profile->quality.clock == GMON_CLOCK_WALL ? "wall" : "CPU");
      if (profile->processes.count > 1)
        append (&figures, " in %zu processes", profile->processes.count);
      char *day = trust_time_of_day (profile, profile->window.from);
      append (&figures, ", %s", day);
      free (day);
    }
  char *command
      = escape_text (profile->is_classic ? profile->objects.items[0].label
                                         : profile->processes.items[0].command,
                     "");
  size_t taken = strlen (figures) + strlen ("...: ");
  size_t length
      = text_length_within (command, MAX (columns, taken + 8) - taken);
  char *title = xasprintf ("%.*s%s: %s", (int)length, command,
                           command[length] ? "..." : "", figures);
  free (command);
  free (figures);
  return title;
}

void
trust_free (trust_lines *lines)
{
  for (size_t i = 0; i < lines->count; i++)
    free (lines->items[i].text);
  free (lines->items);
}
