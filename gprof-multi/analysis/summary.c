#include "gprof-multi/analysis/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct source_name source_names[]
    = { { GMON_SOURCE_PERF, "perf", "perf events" },
        { GMON_SOURCE_TIMER, "timer", "CPU timer" },
        { GMON_SOURCE_OBSERVER, "observer", "observer thread" },
        { GMON_SOURCE_OUTSIDE, "outside", "another process" },
        { 0 } };

static int
compare_objects (const void *left, const void *right)
{
  const struct object_row *one = left, *other = right;
  const struct profile_object *a = one->object, *b = other->object;
  if (a->self_seconds != b->self_seconds)
    return COMPARE (b->self_seconds, a->self_seconds);
  if (a->total_seconds != b->total_seconds)
    return COMPARE (b->total_seconds, a->total_seconds);
  if (one->calls != other->calls)
    return COMPARE (other->calls, one->calls);
  return strcmp (a->label, b->label);
}

static void
summarize_objects (struct summary *summary, const struct profile *profile)
{
  for (size_t i = 0; i < profile->objects.count; i++)
    VECTOR_ADD (&summary->objects)->object = &profile->objects.items[i];
  if (!summary->objects.count)
    return;
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      struct object_row *row = &summary->objects.items[function->object];
      row->counted |= function->counting != NOT_COUNTED;
      row->calls += function->calls;
      summary->counted |= row->counted;
      row->at_symbol |= function->counting == COUNTED_AT_SYMBOL;
      summary->counted_at_symbol |= row->at_symbol;
    }
  if (profile->is_narrowed)
    summary->objects.count--; /* That of <outside> is the last.  */
  qsort (summary->objects.items, summary->objects.count,
         sizeof *summary->objects.items, compare_objects);
}

bool
profile_counts_calls (const struct profile *profile)
{
  for (size_t i = 0; i < profile->functions.count; i++)
    if (profile->functions.items[i].counting != NOT_COUNTED)
      return true;
  return false;
}

struct summary
summarize (const struct profile *profile)
{
  struct summary summary = { .runs = profile->runs };
  for (size_t i = 0; i < profile->processes.count; i++)
    summary.ends[profile->processes.items[i].end]++;

  const uint64_t *by_end = profile->quality.samples_by_end;
  double whole = (double)by_end[GMON_WALK_WHOLE];
  summary.cut_stacks = by_end[GMON_WALK_NO_RULE] + by_end[GMON_WALK_BAD_READ]
                       + by_end[GMON_WALK_TOO_DEEP];
  summary.samples = by_end[GMON_WALK_WHOLE] + summary.cut_stacks
                    + by_end[GMON_WALK_NOT_TAKEN];
  summary.whole_share = by_end[GMON_WALK_WHOLE] || summary.cut_stacks
                            ? whole / (whole + (double)summary.cut_stacks)
                            : NAN;
  summary.hz_reached = profile->run_seconds > 0
                           ? (double)summary.samples / profile->run_seconds
                           : NAN;
  summarize_objects (&summary, profile);
  return summary;
}

void
summary_free (struct summary *summary)
{
  free (summary->objects.items);
}

static int
compare_within_names (const void *left, const void *right)
{
  const struct profile_thread *a = left, *b = right;
  int order = strcmp (a->name, b->name);
  if (order)
    return order;
  if (a->seconds != b->seconds)
    return COMPARE (b->seconds, a->seconds);
  return a->process != b->process ? COMPARE (a->process, b->process)
                                  : COMPARE (a->tid, b->tid);
}

static int
compare_groups (const void *left, const void *right)
{
  const struct thread_group *a = left, *b = right;
  return a->sum.seconds != b->sum.seconds
             ? COMPARE (b->sum.seconds, a->sum.seconds)
             : COMPARE (a->first, b->first);
}

struct thread_table
group_threads (const struct profile *profile)
{
  struct thread_table table
      = { .threads = xcalloc (profile->threads.count, sizeof *table.threads) };
  size_t count = 0;
  for (size_t i = 0; i < profile->threads.count; i++)
    if (profile->threads.items[i].seconds > 0)
      table.threads[count++] = profile->threads.items[i];
  qsort (table.threads, count, sizeof *table.threads, compare_within_names);

  struct thread_group *group = NULL;
  for (size_t i = 0; i < count; i++)
    {
      const struct profile_thread *thread = &table.threads[i];
      if (!group || strcmp (group->sum.name, thread->name) != 0)
        {
          group = VECTOR_ADD (&table.groups);
          *group
              = (struct thread_group){ .sum.name = thread->name, .first = i };
        }
      group->count++;
      group->sum.samples += thread->samples;
      group->sum.seconds += thread->seconds;
      group->sum.kernel_seconds += thread->kernel_seconds;
      group->sum.blocked_seconds += thread->blocked_seconds;
      group->sum.runnable_seconds += thread->runnable_seconds;
    }
  if (group)
    qsort (table.groups.items, table.groups.count, sizeof *group,
           compare_groups);
  return table;
}

void
thread_table_free (struct thread_table *table)
{
  free (table->groups.items);
  free (table->threads);
}
