#include "gprof-multi/load/census.h"

#include "gmon/read.h"

#include <stdlib.h>

enum
{
  MOST_ANCESTORS = 64 /* Reused process IDs can form a circle.  */
};

static void
add_sighting (struct census *census, struct map *firsts, const char *file,
              const struct gmon_item *item)
{
  const struct gmon_process *process = &item->process;
  uint32_t fresh = (uint32_t)census->sightings.count;
  *VECTOR_ADD (&census->sightings) = (struct sighting){
    .file = file,
    .host = hash_string (item->tail),
    .pid = process->pid,
    .parent = process->parent,
    .rank = process->rank < 0 ? -1 : process->rank,
    .process = map_intern (firsts, process->start_ns,
                           process->run ^ (uint64_t)process->pid << 32, fresh),
    .is_snapshot = process->state == GMON_STATE_SNAPSHOT,
    .latest = fresh,
  };
}

static uint64_t
progress_in (struct gmon_reader *reader, uint32_t type)
{
  uint64_t sum = 0;
  size_t counter = gmon_layout_of (type)->counter;
  for (struct gmon_entry entry; counter && gmon_read_entry (reader, &entry);)
    sum += *(const uint64_t *)((const char *)&entry + counter);
  return sum;
}

static void
see_file (struct census *census, struct map *firsts, const char *file,
          struct gmon_reader *reader)
{
  for (struct gmon_item item; gmon_read_record (reader, &item);)
    {
      if (item.record.type == GMON_PROCESS)
        add_sighting (census, firsts, file, &item);
      if (!census->sightings.count)
        continue;
      struct sighting *last
          = &census->sightings.items[census->sightings.count - 1];
      if (last->is_snapshot)
        last->progress += progress_in (reader, item.record.type);
    }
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

bool
census_take (struct census *census, const struct inputs *inputs)
{
  struct map firsts = { 0 };
  int fd = 0;
  for (size_t i = 0; i < inputs->profiles.count
                     && (fd = input_open (&inputs->profiles.items[i])) >= 0;
       i++)
    {
      struct gmon_reader reader;
      if (gmon_reader_open (&reader, fd))
        see_file (census, &firsts, inputs->profiles.items[i].name, &reader);
      gmon_reader_close (&reader);
    }
  map_free (&firsts);
  find_latest (census);
  inherit_ranks (census);
  return fd >= 0;
}

const char *
census_successor (const struct census *census, const struct sighting *sighting)
{
  const struct sighting *all = census->sightings.items;
  const struct sighting *latest = &all[all[sighting->process].latest];
  return sighting->is_snapshot && latest != sighting ? latest->file : NULL;
}
