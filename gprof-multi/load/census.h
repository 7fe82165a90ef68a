/* A first look at all processes, before any is loaded: which rank each belongs
   to, and which are snapshots that a later profile includes.  */

#ifndef GPROF_MULTI_LOAD_CENSUS_H
#define GPROF_MULTI_LOAD_CENSUS_H

#include "gprof-multi/load/inputs.h"
#include "gprof-multi/support/map.h"

/* What one file says of one process.  */
struct sighting
{
  const char *file;
  uint64_t host; /* A digest of its name.  */
  uint32_t pid;
  uint32_t parent;
  int32_t rank;     /* Its own, else its nearest ancestor's, else -1.  */
  bool ends_rank;   /* No later sighting has that rank.  */
  uint32_t process; /* The first sighting of that process.  */
  bool is_snapshot;
  uint64_t progress; /* Of a snapshot: its calls and samples together.  */
  uint32_t latest;   /* In a first sighting: the one that holds the most.  */
};

struct census
{
  VECTOR (struct sighting) sightings; /* In the order of the files.  */
  size_t ranks;
};

/* False after a message; free the items of CENSUS either way.  What is wrong
   inside a file is told when that is loaded.  */
bool census_take (struct census *census, const struct inputs *inputs);

/* A snapshot holds all that its process had recorded until then, so beside a
   later profile of that process it would count twice.  If SIGHTING is such a
   snapshot, return the later file; else NULL.  */
const char *census_successor (const struct census *census,
                              const struct sighting *sighting);

#endif
