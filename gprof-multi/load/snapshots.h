/* A snapshot holds all that its process had recorded until then.  Beside a
   later profile of that process, it would count the same figures twice.  */

#ifndef GPROF_MULTI_LOAD_SNAPSHOTS_H
#define GPROF_MULTI_LOAD_SNAPSHOTS_H

#include "gmon/read.h"
#include "gprof-multi/support/map.h"
#include "gprof-multi/support/memory.h"

/* What one file says of one process.  */
struct sighting
{
  const char *file;
  uint32_t process; /* The first sighting of that process.  */
  bool is_snapshot;
  uint64_t progress; /* Of a snapshot: its calls and samples together.  */
  uint32_t latest;   /* In a first sighting: the one that holds the most.  */
};

/* It starts out zeroed.  */
struct snapshots
{
  VECTOR (struct sighting) sightings;
  struct map firsts;
};

/* Take in the record ITEM that READER has just read from FILE.  All records
   of all files come before any question.  */
void snapshots_see (struct snapshots *snapshots, const char *file,
                    struct gmon_reader *reader, const struct gmon_item *item);

/* If the INDEX-th process seen is a snapshot that a later profile includes,
   the file of that one; else NULL.  */
const char *snapshots_successor (const struct snapshots *snapshots,
                                 size_t index);

void snapshots_free (struct snapshots *snapshots);

#endif
