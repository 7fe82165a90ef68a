#include "gprof-multi/load/census.h"

#include "gmon/read.h"
#include "gprof-multi/load/jobs.h"
#include "gprof-multi/load/sites.h"
#include "gprof-multi/model/globs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  MOST_ANCESTORS = 64 /* Reused process IDs can form a circle.  */
};

static void
add_sighting (struct census *census, struct map *firsts,
              const struct gmon_item *item)
{
  const struct gmon_process *process = &item->process;
  const string_list *globs = &census->wanted;
  uint32_t fresh = (uint32_t)census->sightings.count;
  uint64_t identity = process_identity (process);
  *VECTOR_ADD (&census->sightings) = (struct sighting){
    .identity = identity,
    .host = hash_string (item->tail),
    .run = process->run,
    .start_ns = process->start_ns,
    .pid = process->pid,
    .parent = process->parent,
    .rank = process->rank < 0 ? -1 : process->rank,
    .process = map_intern (firsts, identity, 0, fresh),
    .latest = fresh,
    .is_wanted = !globs->count || globs_match_id (globs, process->pid)
                 || (process->argument_count
                     && globs_match_path (globs, process_arguments (item))),
    .is_snapshot = process->state == GMON_STATE_SNAPSHOT,
  };
}

static void
weigh_table (struct sighting *sighting, struct gmon_reader *reader,
             uint32_t type)
{
  size_t counter = gmon_layout_of (type)->counter;
  for (struct gmon_entry entry;
       (counter || type == GMON_EVENTS) && gmon_read_entry (reader, &entry);)
    {
      if (counter)
        sighting->progress += *entry_counter (&entry, counter);
      if (type == GMON_SAMPLES)
        sighting->sampled_ns += entry.sample.ns;
      if (type == GMON_EVENTS)
        sighting->last_event_ns
            = MAX (sighting->last_event_ns, entry.event.ns);
    }
}

/* ITEM belongs to the process of SIGHTING.  */
static void
see_record (struct census *census, struct sighting *sighting,
            struct gmon_reader *reader, const struct gmon_item *item)
{
  uint32_t type = item->record.type;
  if (type == GMON_OBJECT && (item->object.flags & GMON_OBJECT_EXECUTABLE))
    sighting->is_wanted |= globs_match_path (&census->wanted, item->tail);
  else if (type == GMON_LABEL && item->label.kind == GMON_LABEL_TITLE)
    sighting->is_wanted |= globs_match (&census->wanted, item->tail);
  else if (type == GMON_TIMELINE)
    {
      sighting->has_timeline = true;
      sighting->dropped_until_ns = item->timeline.dropped_until_ns;
    }
  else if (type == GMON_ANSWERS)
    item_list_add (&census->answers, item);
  else if (type == GMON_COUNTERS && sighting->is_snapshot)
    sighting->progress += counters_total (item);
  else if (sighting->is_snapshot || census->weighs)
    weigh_table (sighting, reader, type);
}

static void
see_file (struct census *census, struct map *firsts,
          const struct inputs *inputs, uint32_t index,
          struct gmon_reader *reader)
{
  struct sighting *last = NULL;
  for (struct gmon_item item; gmon_read_record (reader, &item);)
    if (item.record.type == GMON_PROCESS)
      {
        add_sighting (census, firsts, &item);
        last = &census->sightings.items[census->sightings.count - 1];
        last->input = index;
        last->file = inputs->profiles.items[index].name;
        last->is_live
            = reader->is_live && item.process.state == GMON_STATE_OPEN;
      }
    else if (last)
      see_record (census, last, reader, &item);
}

static void
find_latest (struct census *census)
{
  struct sighting *all = census->sightings.items;
  for (uint32_t i = 0; i < census->sightings.count; i++)
    {
      uint32_t *latest = &all[all[i].process].latest;
      if (all[*latest].is_snapshot
          && (!all[i].is_snapshot || all[i].progress > all[*latest].progress))
        *latest = i;
    }
}

/* A process has no rank of its own once its environment is emptied.  */
static void
inherit_ranks (struct census *census)
{
  struct sighting *all = census->sightings.items;
  size_t count = census->sightings.count;
  /* The first image of a process stands for all, as an ancestor.  */
  struct map by_pid = { 0 };
  for (uint32_t i = 0; i < count; i++)
    {
      uint32_t first = map_intern (&by_pid, all[i].host, all[i].pid, i);
      if (all[first].rank < 0)
        all[first].rank = all[i].rank;
    }
  for (struct sighting *it = all; it && it < all + count; it++)
    for (uint32_t pid = it->pid, up = 0; it->rank < 0 && up < MOST_ANCESTORS;
         up++)
      {
        uint32_t at = map_find (&by_pid, it->host, pid);
        if (at == NO_INDEX)
          break;
        it->rank = all[at].rank;
        pid = all[at].parent;
      }
  map_free (&by_pid);

  struct map ranks = { 0 };
  for (uint32_t i = (uint32_t)count; i--;)
    all[i].ends_rank
        = all[i].rank >= 0 && map_intern (&ranks, all[i].rank, 0, i) == i;
  census->ranks = ranks.count;
  map_free (&ranks);
}

static void
find_jobs (struct census *census)
{
  struct job_finder finder = { 0 };
  struct sighting *all = census->sightings.items;
  for (size_t i = 0; i < census->sightings.count; i++)
    jobs_see (&finder, all[i].run, all[i].start_ns, all[i].rank);
  census->jobs = jobs_settle (&finder);
  for (size_t i = 0; i < census->sightings.count; i++)
    all[i].job = job_of_run (&finder, all[i].run);
  jobs_free (&finder);
}

bool
census_take (struct census *census, const struct inputs *inputs)
{
  struct map firsts = { 0 };
  int fd = 0;
  for (uint32_t i = 0; i < inputs->profiles.count
                       && (fd = input_open (&inputs->profiles.items[i])) >= 0;
       i++)
    {
      struct gmon_reader reader;
      if (gmon_reader_open (&reader, fd))
        see_file (census, &firsts, inputs, i, &reader);
      gmon_reader_close (&reader);
    }
  map_free (&firsts);
  find_latest (census);
  inherit_ranks (census);
  find_jobs (census);
  return fd >= 0;
}

void
census_free (struct census *census)
{
  free (census->sightings.items);
  item_list_free (&census->answers);
}

size_t
census_wanted_runs (const struct census *census)
{
  struct map jobs = { 0 };
  for (size_t i = 0; i < census->sightings.count; i++)
    if (census->sightings.items[i].is_wanted)
      map_intern (&jobs, census->sightings.items[i].job, 0, 0);
  size_t count = jobs.count;
  map_free (&jobs);
  return count;
}

const char *
census_successor (const struct census *census, const struct sighting *sighting)
{
  const struct sighting *all = census->sightings.items;
  const struct sighting *latest = &all[all[sighting->process].latest];
  return sighting->is_snapshot && latest != sighting ? latest->file : NULL;
}
