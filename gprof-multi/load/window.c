#include "gprof-multi/load/window.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

enum
{
  DAY = 24 * 60 * 60
};

/* The seconds from the start of PROFILE's run to NS since the Epoch.  */
static double
into_run (const struct profile *profile, uint64_t ns)
{
  return (double)(int64_t)(ns - profile->start_ns) / 1e9;
}

void
measure_run (struct profile *profile, const struct census *census)
{
  const struct sighting *all = census->sightings.items;
  struct timeline *timeline = &profile->timeline;
  for (size_t i = 0; i < census->sightings.count; i++)
    if (i == 0 || all[i].start_ns < profile->start_ns)
      profile->start_ns = all[i].start_ns;
  struct timespec now;
  clock_gettime (CLOCK_REALTIME, &now);
  for (size_t i = 0; i < census->sightings.count; i++)
    {
      const struct sighting *it = &all[i];
      uint64_t end = it->is_live ? (uint64_t)now.tv_sec * 1000000000
                                       + (uint64_t)now.tv_nsec
                                 : it->start_ns + it->last_event_ns;
      timeline->end = MAX (timeline->end, into_run (profile, end));
      if (!it->is_wanted || !it->has_timeline || census_successor (census, it))
        continue;
      timeline->is_kept = true;
      if (it->dropped_until_ns)
        timeline->kept_from
            = MAX (timeline->kept_from,
                   into_run (profile, it->start_ns + it->dropped_until_ns));
    }
}

/* When the local clock showed SECONDS past midnight on the day of NEAR, which
   like the result is in seconds since the run's start.  */
static double
on_day_of (const struct profile *profile, double near, double seconds)
{
  time_t when = (time_t)((double)profile->start_ns / 1e9 + near);
  struct tm day = { 0 };
  localtime_r (&when, &day);
  int whole = (int)seconds;
  day.tm_hour = whole / 3600;
  day.tm_min = whole / 60 % 60;
  day.tm_sec = whole % 60;
  day.tm_isdst = -1;
  return into_run (profile, (uint64_t)mktime (&day) * 1000000000)
         + (seconds - whole);
}

/* A time of day means its last occurrence during the run, or else the nearest
   one.  */
static double
resolve (const struct profile *profile, struct moment moment)
{
  if (moment.kind == MOMENT_DURATION)
    return moment.seconds;
  if (moment.kind == MOMENT_DATE)
    return moment.seconds - (double)profile->start_ns / 1e9;
  double end = profile->timeline.end, best = 0, least = INFINITY;
  for (int day = 1; day >= -1; day--)
    {
      double at = on_day_of (profile, end + day * DAY, moment.seconds);
      double distance = at < 0 ? -at : MAX (at - end, 0);
      if (distance < least)
        {
          best = at;
          least = distance;
        }
    }
  return best;
}

static void
warn_of_untimed (const struct census *census)
{
  for (size_t i = 0; i < census->sightings.count; i++)
    {
      const struct sighting *it = &census->sightings.items[i];
      if (it->is_wanted && !it->has_timeline && it->sampled_ns)
        {
          warning ("%s: has no timeline, so it is left out, like any other "
                   "that was recorded without --timeline",
                   it->file);
          return;
        }
    }
}

bool
window_settle (struct profile *profile, const struct census *census,
               const struct stretch *stretch)
{
  const struct timeline *timeline = &profile->timeline;
  const char *file = census->sightings.items->file;
  if (!timeline->is_kept)
    return fail (
        "%s: does not say when its samples were taken; for --since, --until "
        "and --last, record with 'gprof-multi run --timeline'",
        file);
  double to = stretch->until.kind ? resolve (profile, stretch->until)
                                  : timeline->end;
  double from = stretch->since.kind ? resolve (profile, stretch->since)
                : stretch->last.kind
                    ? MIN (to, timeline->end) - stretch->last.seconds
                    : 0;
  if (from >= timeline->end || to <= 0)
    return fail (
        "%s: that stretch lies %s the run, whose samples span %.3f seconds",
        file, to <= 0 ? "before" : "after", timeline->end);
  if (from >= to)
    return fail ("that stretch is empty: it would begin %.3f seconds into the "
                 "run and end at %.3f",
                 from, to);
  if (to <= timeline->kept_from)
    return fail (
        "%s: that stretch is gone: the timeline has dropped all before %.3f "
        "seconds into the run; record with a larger --timeline=SIZE",
        file, timeline->kept_from);
  if (MAX (from, 0) < timeline->kept_from)
    warning (
        "%s: the timeline has dropped all before %.3f seconds into the run, "
        "so the report begins there; record with a larger --timeline=SIZE",
        file, timeline->kept_from);
  warn_of_untimed (census);
  profile->window = (struct window){ true, MAX (from, timeline->kept_from),
                                     MIN (to, timeline->end) };
  return true;
}

/* SECONDS into the run, in nanoseconds since PROCESS started.  */
static int64_t
into_process (const struct profile *profile,
              const struct gmon_process *process, double seconds)
{
  return (int64_t)(nanoseconds (seconds)
                   - (process->start_ns - profile->start_ns));
}

void
window_apply (const struct profile *profile, struct section *section)
{
  const struct gmon_process *process = &section_process (section)->process;
  struct gmon_entry *samples = section->entries[GMON_SAMPLES].items;
  struct gmon_entry *events = section->entries[GMON_EVENTS].items;
  size_t count = section->entries[GMON_SAMPLES].count, kept = 0;
  uint64_t *most = xcalloc (count, sizeof *most);
  for (size_t i = 0; i < count; i++)
    {
      most[i] = samples[i].sample.samples;
      samples[i].sample.samples = samples[i].sample.ns = 0;
    }
  int64_t from = into_process (profile, process, profile->window.from);
  int64_t to = into_process (profile, process, profile->window.to);
  for (size_t i = 0; i < section->entries[GMON_EVENTS].count; i++)
    {
      /* An event stands for the time before it.  A long wait can reach over an
         edge, and then only its part counts.  */
      struct gmon_event event = events[i].event;
      int64_t end = MIN ((int64_t)event.ns, to);
      int64_t start = (int64_t)(event.ns - event.weight);
      if (profile->window.from > 0)
        start = MAX (start, from);
      if (end <= 0 || end <= start)
        continue;
      event.ns = (uint64_t)end;
      event.weight = (uint32_t)(end - start);
      struct gmon_sample *sample = &samples[event.sample - 1].sample;
      sample->ns += event.weight;
      sample->samples += sample->samples < most[event.sample - 1];
      events[kept++].event = event;
    }
  section->entries[GMON_EVENTS].count = kept;
  section_drop_calls (section);
  free (most);
}
