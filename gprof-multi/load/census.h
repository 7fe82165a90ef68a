/* A first look at all processes, before any is loaded: which run and rank each
   belongs to, and which are snapshots that a later profile includes.  */

#ifndef GPROF_MULTI_LOAD_CENSUS_H
#define GPROF_MULTI_LOAD_CENSUS_H

#include "gprof-multi/load/section.h"
#include "gprof-multi/support/map.h"

/* What one file says of one process.  */
struct sighting
{
  uint32_t input;
  const char *file;
  uint64_t identity; /* As from process_identity.  */
  uint64_t host;     /* A digest of its name.  */
  uint64_t run;
  uint64_t start_ns;
  uint32_t pid;
  uint32_t parent;
  int32_t rank;     /* Its own, else its nearest ancestor's, else -1.  */
  uint32_t job;     /* Its run, as users count them; the latest is 0.  */
  uint32_t process; /* The first sighting of that process.  */
  uint32_t latest;  /* In a first sighting: the one that holds the most.  */
  bool ends_rank;   /* No later sighting has that rank.  */
  bool is_wanted;
  bool is_snapshot;
  bool is_live;
  bool has_timeline;
  uint64_t dropped_until_ns; /* Since START_NS, and so is the last event.  */

  /* Of snapshots, and of all in a census that weighs.  */
  uint64_t progress; /* Its calls and samples together.  */
  uint64_t sampled_ns;
  uint64_t last_event_ns;
};

/* It starts out zeroed, but for the first two members.  */
struct census
{
  string_list wanted; /* Globs of processes; with none, all are wanted.  */
  bool weighs;        /* Read all tables.  */

  VECTOR (struct sighting) sightings; /* In the order of the files.  */
  size_t ranks;
  size_t jobs;
  item_list answers; /* All records of type GMON_ANSWERS.  */
};

/* False after a message; free CENSUS either way.  What is wrong inside a file
   is told when that is loaded.  */
bool census_take (struct census *census, const struct inputs *inputs);
void census_free (struct census *census);

/* A snapshot holds all that its process had recorded until then, so beside a
   later profile of that process it would count twice.  If SIGHTING is such a
   snapshot, return the later file; else NULL.  */
const char *census_successor (const struct census *census,
                              const struct sighting *sighting);

/* How many runs have a process that is wanted.  */
size_t census_wanted_runs (const struct census *census);

#endif
