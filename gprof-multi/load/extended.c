#include "gprof-multi/load/extended.h"

#include "gprof-multi/load/calls.h"
#include "gprof-multi/load/pack.h"
#include "gprof-multi/load/process_head.h"
#include "gprof-multi/load/samples.h"
#include "gprof-multi/load/watch.h"
#include "gprof-multi/load/window.h"
#include "gprof-multi/support/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct loader
{
  struct profile *profile;
  const struct load_request *request;
  struct places places;
  struct census census;
  size_t sections; /* How many have been read.  */
  struct map notes;
  struct map refuted_notes;
  const char *timed_file; /* The first whose process has time.  */
  const char *lossy_file; /* One that had no room for some figures.  */
};

static const char *
program_of (const struct section *section)
{
  for (size_t i = 0; i < section->items[GMON_OBJECT].count; i++)
    {
      const struct gmon_item *item = &section->items[GMON_OBJECT].items[i];
      if (item->object.flags & GMON_OBJECT_EXECUTABLE)
        return item->tail;
    }
  return "";
}

static char *
command_of (const struct section *section)
{
  const struct gmon_item *process = section_process (section);
  if (!process->process.argument_count)
    return xstrdup (program_of (section));
  char *command = xcalloc (process->tail_size, 1), *end = command;
  for (uint32_t i = 0; i < process->process.argument_count; i++)
    {
      if (i)
        *end++ = ' ';
      end = stpcpy (end, process_arguments (process) + (end - command));
    }
  return command;
}

static enum process_end
end_of (const struct section *section)
{
  switch (section_process (section)->process.state)
    {
    case GMON_STATE_EXITED:
      return END_EXITED;
    case GMON_STATE_EXECED:
      return END_EXECED;
    case GMON_STATE_SNAPSHOT:
      return END_SNAPSHOT;
    case GMON_STATE_DETACHED:
      return END_DETACHED;
    default:
      return section->is_live ? END_STILL_RUNNING : END_ABNORMAL;
    }
}

static void
add_process (struct profile *profile, const struct section *section,
             int32_t rank)
{
  const struct gmon_item *item = section_process (section);
  const char *title = section_label (section, GMON_LABEL_TITLE, 0);
  *VECTOR_ADD (&profile->processes) = (struct profile_process){
    .file = xstrdup (section->file),
    .host = xstrdup (item->tail),
    .program = xstrdup (program_of (section)),
    .command = command_of (section),
    .title = title && *title ? xstrdup (title) : NULL,
    .pid = item->process.pid,
    .parent = item->process.parent,
    .rank = rank,
    .start_ns = item->process.start_ns,
    .end = end_of (section),
  };
}

/* Only a process that has time has a say in the clock and the rate.  */
static bool
add_clock (struct loader *loader, const struct section *section)
{
  const struct gmon_process *process = &section_process (section)->process;
  struct quality *quality = &loader->profile->quality;
  bool has_time = section->entries[GMON_SAMPLES].count != 0;
  if (!loader->timed_file && (has_time || process->hz >= quality->hz_asked))
    {
      quality->clock = process->clock;
      quality->hz_asked = quality->least_hz_asked = process->hz;
    }
  if (!has_time)
    return true;
  if (quality->clock != process->clock)
    return fail (
        "%s: was recorded with the %s clock and %s with the %s clock, "
        "so their times cannot be merged; report them one by one",
        section->file, clock_name (process->clock), loader->timed_file,
        clock_name (quality->clock));
  if (!loader->timed_file)
    loader->timed_file = section->file;
  if (process->hz > quality->hz_asked)
    quality->hz_asked = process->hz;
  if (process->hz < quality->least_hz_asked)
    quality->least_hz_asked = process->hz;
  return true;
}

static void
add_quality (struct loader *loader, const struct section *section)
{
  const struct gmon_process *process = &section_process (section)->process;
  struct quality *quality = &loader->profile->quality;
  quality->sources |= process->sources;
  quality->was_paused
      |= (process->flags & (GMON_PROCESS_PAUSED | GMON_PROCESS_WAS_PAUSED))
         != 0;
  const item_list *switches = &section->items[GMON_SWITCH];
  quality->is_paused
      |= !is_switched_on (process,
                          switches->count ? &switches->items->control : NULL)
         && end_of (section) == END_STILL_RUNNING;
  if (process->lost_calls || process->lost_samples)
    loader->lossy_file = section->file;
  quality->lost_calls += process->lost_calls;
  quality->lost_samples += process->lost_samples;
  quality->lost_seconds += (double)process->lost_ns / 1e9;
  for (size_t i = 0; i < section->items[GMON_NOTE].count; i++)
    {
      const struct gmon_item *item = &section->items[GMON_NOTE].items[i];
      uint32_t fresh = (uint32_t)quality->notes.count;
      if (item->note.withdrawn == GMON_NOTE_REFUTED)
        map_intern (&loader->refuted_notes, hash_string (item->tail), 0, 0);
      if (!item->note.withdrawn
          && map_intern (&loader->notes, hash_string (item->tail), 0, fresh)
                 == fresh)
        *VECTOR_ADD (&quality->notes) = xstrdup (item->tail);
    }
}

static void
drop_refuted_notes (struct loader *loader)
{
  string_list *notes = &loader->profile->quality.notes;
  size_t kept = 0;
  for (size_t i = 0; i < notes->count; i++)
    if (map_find (&loader->refuted_notes, hash_string (notes->items[i]), 0)
        == NO_INDEX)
      notes->items[kept++] = notes->items[i];
    else
      free (notes->items[i]);
  notes->count = kept;
}

/* Leave SECTION only the part of its figures that is asked for.  */
static void
narrow_section (const struct loader *loader, struct section *section)
{
  const struct load_request *request = loader->request;
  if (request->watch)
    base_advance (&request->watch->state, section);
  if (request->base)
    base_take_off (request->base, section);
  if (loader->profile->window.is_set)
    window_apply (loader->profile, section);
  /* The file does not say which thread made a call.  */
  if (request->threads.count)
    {
      section_drop_calls (section);
      keep_threads (section, &request->threads);
    }
}

static void
add_figures (struct loader *loader, const struct sighting *sighting)
{
  const struct load_request *request = loader->request;
  const struct profile *profile = loader->profile;
  struct rank_part part
      = { .process = &profile->processes.items[profile->processes.count - 1],
          .is_last = sighting->ends_rank };
  bool is_ranked = request->take_rank_part && sighting->rank >= 0
                   && loader->census.ranks > 1;
  loader->places.part = is_ranked ? &part : NULL;
  places_adopt_ifuncs (&loader->places);
  if (!profile->by_thread && !profile->window.is_set)
    add_calls (&loader->places);
  add_samples (&loader->places);
  if (is_ranked)
    request->take_rank_part (request->context, &part);
  loader->places.part = NULL;
  free (part.times.items);
  free (part.calls.items);
}

static bool
add_section (struct section *section, void *context)
{
  struct loader *loader = context;
  const struct census *census = &loader->census;
  if (loader->sections == census->sightings.count)
    return fail ("%s: was replaced while it was read; try again",
                 section->file);
  const struct sighting *sighting
      = &census->sightings.items[loader->sections++];
  places_enter (&loader->places, section);
  if (!sighting->is_wanted)
    return true;
  const char *later = census_successor (census, sighting);
  if (later)
    {
      warning ("%s: its snapshot of process %" PRIu32
               " is left out, since %s holds those figures too",
               section->file, sighting->pid, later);
      return true;
    }
  if (!add_clock (loader, section))
    return false;
  narrow_section (loader, section);
  add_process (loader->profile, section, sighting->rank);
  add_quality (loader, section);
  add_figures (loader, sighting);
  if (loader->request->pack)
    pack_add_section (loader->request->pack, loader->profile, section);
  return true;
}

/* Learn what the profile must know before its first process is loaded.  */
static bool
survey (struct loader *loader, const struct inputs *inputs)
{
  struct profile *profile = loader->profile;
  const struct load_request *request = loader->request;
  bool has_stretch = stretch_is_asked (&request->stretch);
  profile->has_inner_lines = request->wants_inner_lines;
  profile->has_inlines = request->wants_inlines;
  profile->has_lines = request->wants_lines || request->wants_inlines;
  profile->has_base = request->base || request->watch;
  profile->by_thread = request->threads.count != 0;
  loader->census
      = (struct census){ .wanted = request->processes, .weighs = has_stretch };
  if (!census_take (&loader->census, inputs))
    return false;
  profile->runs = census_wanted_runs (&loader->census);
  measure_run (profile, &loader->census);
  return !has_stretch || !profile->runs
         || window_settle (profile, &loader->census, &request->stretch);
}

static bool
check_choice (const struct profile *profile, const struct inputs *inputs,
              const struct load_request *request)
{
  const char *file = inputs->profiles.items[0].name;
  const char *more = inputs->profiles.count > 1 ? " or the other files" : "";
  if (request->processes.count && !profile->processes.count)
    return fail ("--process=%s: no such process is in %s%s; --processes lists "
                 "those that are",
                 request->processes.items[0], file, more);
  if (request->threads.count && !profile->threads.count)
    return fail ("--thread=%s: no such thread has time in %s%s; --threads "
                 "lists those that have",
                 request->threads.items[0], file, more);
  return !request->base || base_check (request->base, file);
}

bool
load_extended (struct profile *profile, const struct inputs *inputs,
               const struct load_request *request)
{
  struct loader loader = { .profile = profile, .request = request };
  bool ok = places_start (&loader.places, profile, inputs,
                          &loader.census.answers, request)
            && survey (&loader, inputs);
  bool with_events
      = request->wants_events || request->pack || profile->window.is_set;
  for (size_t i = 0; ok && i < inputs->profiles.count; i++)
    {
      progress_update (request->progress, "reading profiles", i,
                       inputs->profiles.count);
      ok = sections_read (&inputs->profiles.items[i], with_events, add_section,
                          &loader);
    }
  ok = ok && objects_check_executable (&loader.places.objects)
       && check_choice (profile, inputs, request);
  /* Most reports have no head that could say so.  */
  if (ok && loader.lossy_file)
    warning ("%s ran out of room: in all, %" PRIu64 " calls and %" PRIu64
             " samples were dropped; record with more disk space or a larger "
             "GMON_MAX_SIZE",
             loader.lossy_file, profile->quality.lost_calls,
             profile->quality.lost_samples);
  drop_refuted_notes (&loader);
  places_free (&loader.places);
  census_free (&loader.census);
  map_free (&loader.notes);
  map_free (&loader.refuted_notes);
  return ok;
}
