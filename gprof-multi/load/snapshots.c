#include "gprof-multi/load/snapshots.h"

#include <stdlib.h>

static void
add_sighting (struct snapshots *snapshots, const char *file,
              const struct gmon_process *process)
{
  uint32_t fresh = (uint32_t)snapshots->sightings.count;
  *VECTOR_ADD (&snapshots->sightings) = (struct sighting){
    .file = file,
    .process = map_intern (&snapshots->firsts, process->start_ns,
                           process->run ^ (uint64_t)process->pid << 32, fresh),
    .is_snapshot = process->state == GMON_STATE_SNAPSHOT,
    .latest = fresh,
  };
}

static uint64_t
progress_in (struct gmon_reader *reader, uint32_t type)
{
  uint64_t sum = 0;
  if (gmon_layout_of (type)->is_table && type != GMON_FRAMES
      && type != GMON_EXTENTS)
    for (struct gmon_entry entry; gmon_read_entry (reader, &entry);)
      sum += type == GMON_SAMPLES ? entry.sample.samples : entry.arc.calls;
  return sum;
}

void
snapshots_see (struct snapshots *snapshots, const char *file,
               struct gmon_reader *reader, const struct gmon_item *item)
{
  if (item->record.type == GMON_PROCESS)
    add_sighting (snapshots, file, &item->process);
  if (!snapshots->sightings.count)
    return;
  struct sighting *all = snapshots->sightings.items;
  uint32_t index = (uint32_t)snapshots->sightings.count - 1;
  struct sighting *it = &all[index];
  if (it->is_snapshot)
    it->progress += progress_in (reader, item->record.type);
  const struct sighting *latest = &all[all[it->process].latest];
  if (latest->is_snapshot
      && (!it->is_snapshot || it->progress > latest->progress))
    all[it->process].latest = index;
}

const char *
snapshots_successor (const struct snapshots *snapshots, size_t index)
{
  /* A file may have been replaced since it was seen.  */
  if (index >= snapshots->sightings.count)
    return NULL;
  const struct sighting *all = snapshots->sightings.items;
  uint32_t latest = all[all[index].process].latest;
  return all[index].is_snapshot && latest != index ? all[latest].file : NULL;
}

void
snapshots_free (struct snapshots *snapshots)
{
  free (snapshots->sightings.items);
  map_free (&snapshots->firsts);
}
