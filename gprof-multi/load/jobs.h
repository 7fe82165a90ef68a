/* Runs as users count them.  Processes that descend from one share a run ID,
   and so do the ranks of a job whose launcher names it.  Other launchers leave
   each rank an ID of its own, and those are grouped here by rank and time.  */

#ifndef GPROF_MULTI_LOAD_JOBS_H
#define GPROF_MULTI_LOAD_JOBS_H

#include "gprof-multi/support/map.h"
#include "gprof-multi/support/memory.h"

struct seen_run
{
  uint64_t start_ns; /* Of its first process.  */
  int32_t rank;      /* The one rank that it has, or negative.  */
  uint32_t job;
};

/* It starts out zeroed.  */
struct job_finder
{
  VECTOR (struct seen_run) runs;
  struct map by_id;
};

/* Take in one process.  */
void jobs_see (struct job_finder *finder, uint64_t run, uint64_t start_ns,
               int32_t rank);

/* Once all are in, number the jobs from the latest, and return how many there
 * are.  */
size_t jobs_settle (struct job_finder *finder);
uint32_t job_of_run (const struct job_finder *finder, uint64_t run);
void jobs_free (struct job_finder *finder);

#endif
