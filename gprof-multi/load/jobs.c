#include "gprof-multi/load/jobs.h"

#include "gprof-multi/support/sort.h"

#include <stdlib.h>
#include <sys/param.h>

enum
{
  NO_RANK = -1,
  SEVERAL_RANKS = -2
};

/* One rank of a job starts at most so long after another.  */
#define LONGEST_GAP_NS UINT64_C (300000000000)

void
jobs_see (struct job_finder *finder, uint64_t run, uint64_t start_ns,
          int32_t rank)
{
  uint32_t fresh = (uint32_t)finder->runs.count;
  uint32_t index = map_intern (&finder->by_id, run, 0, fresh);
  if (index == fresh)
    *VECTOR_ADD (&finder->runs)
        = (struct seen_run){ .start_ns = start_ns, .rank = rank };
  struct seen_run *seen = &finder->runs.items[index];
  seen->start_ns = MIN (seen->start_ns, start_ns);
  if (rank != NO_RANK && rank != seen->rank)
    seen->rank = seen->rank == NO_RANK ? rank : SEVERAL_RANKS;
}

static int
latest_first (const void *context, uint32_t left, uint32_t right)
{
  const struct seen_run *runs = context;
  int order = COMPARE (runs[right].start_ns, runs[left].start_ns);
  return order ? order : COMPARE (right, left);
}

static uint64_t
gap_before (const struct seen_run *runs, const uint32_t *order, size_t at)
{
  return runs[order[at - 1]].start_ns - runs[order[at]].start_ns;
}

/* How many of the COUNT runs in ORDER, from the first on, are one job.  When a
   rank comes again, the job has ended at the longest pause since its first
   showing: the job before may have had more ranks.  */
static size_t
job_length (const struct seen_run *runs, const uint32_t *order, size_t count)
{
  struct map ranks = { 0 };
  size_t end = 0;
  for (; end < count && runs[order[end]].rank >= 0
         && (!end || gap_before (runs, order, end) <= LONGEST_GAP_NS);
       end++)
    {
      size_t first = map_intern (&ranks, runs[order[end]].rank, 0, end);
      if (first == end)
        continue;
      for (size_t at = end - 1; at > first; at--)
        if (gap_before (runs, order, at) > gap_before (runs, order, end))
          end = at;
      break;
    }
  map_free (&ranks);
  return MAX (end, 1);
}

size_t
jobs_settle (struct job_finder *finder)
{
  struct seen_run *runs = finder->runs.items;
  uint32_t *order = sorted_indexes (finder->runs.count, latest_first, runs);
  uint32_t jobs = 0;
  for (size_t at = 0; at < finder->runs.count; jobs++)
    for (size_t left = job_length (runs, order + at, finder->runs.count - at);
         left; left--)
      runs[order[at++]].job = jobs;
  free (order);
  return jobs;
}

uint32_t
job_of_run (const struct job_finder *finder, uint64_t run)
{
  return finder->runs.items[map_find (&finder->by_id, run, 0)].job;
}

void
jobs_free (struct job_finder *finder)
{
  free (finder->runs.items);
  map_free (&finder->by_id);
}
