#include "gprof-multi/analysis/ranks.h"

#include <stdlib.h>
#include <string.h>

struct job
{
  const struct profile *profile;
  const struct ranks *ranks;
};

static int
compare_spreads (const void *left, const void *right, void *data)
{
  const struct job *job = data;
  uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
  const struct function_spread *a = &job->ranks->functions.items[i];
  const struct function_spread *b = &job->ranks->functions.items[j];
  if (a->self_seconds.max != b->self_seconds.max)
    return a->self_seconds.max > b->self_seconds.max ? -1 : 1;
  if (a->total_seconds.max != b->total_seconds.max)
    return a->total_seconds.max > b->total_seconds.max ? -1 : 1;
  if (a->calls.max != b->calls.max)
    return a->calls.max > b->calls.max ? -1 : 1;
  return strcmp (job->profile->functions.items[i].label,
                 job->profile->functions.items[j].label);
}

uint32_t *
functions_by_spread (const struct profile *profile, const struct ranks *ranks)
{
  size_t count = profile->functions.count;
  uint32_t *order = xcalloc (count, sizeof *order);
  for (size_t i = 0; i < count; i++)
    order[i] = i;
  qsort_r (order, count, sizeof *order, compare_spreads,
           &(struct job){ profile, ranks });
  return order;
}

void
ranks_narrow (struct ranks *ranks, const uint32_t *functions, uint32_t outside)
{
  for (size_t i = 0; i < ranks->functions.count; i++)
    if (functions[i] != outside)
      ranks->functions.items[functions[i]] = ranks->functions.items[i];
  ranks->functions.count = outside;
  *VECTOR_ADD (&ranks->functions) = (struct function_spread){ 0 };
}

void
ranks_free (struct ranks *ranks)
{
  if (!ranks)
    return;
  for (size_t i = 0; i < ranks->list.count; i++)
    free (ranks->list.items[i].host);
  free (ranks->list.items);
  free (ranks->functions.items);
  free (ranks);
}
