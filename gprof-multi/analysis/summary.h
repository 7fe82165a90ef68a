/* Figures about a profile as a whole: how far to trust it, and its time by
   object and by thread.  */

#ifndef GPROF_MULTI_SUMMARY_H
#define GPROF_MULTI_SUMMARY_H

#include "gprof-multi/model/profile.h"

/* Ends with a row whose SOURCE is 0.  */
extern const struct source_name
{
  enum gmon_source source;
  const char *key;
  const char *words;
} source_names[];

struct object_row
{
  const struct profile_object *object;
  bool counted;   /* Some calls into it are.  */
  bool at_symbol; /* Some of those only through the dynamic symbol.  */
  uint64_t calls;
};

struct summary
{
  size_t runs;
  size_t ends[END_ABNORMAL + 1]; /* How many processes ended in each way.  */
  uint64_t samples;              /* Of the whole run, whatever --object.  */
  double hz_reached;             /* NAN without time.  */
  uint64_t cut_stacks;
  double whole_share; /* NAN without stacks.  */
  bool counted;
  bool counted_at_symbol;
  VECTOR (struct object_row) objects; /* Most self time first.  */
};

static inline double
percent (double part, double whole)
{
  return whole > 0 ? 100 * part / whole : 0;
}

bool profile_counts_calls (const struct profile *profile);

struct summary summarize (const struct profile *profile);
void summary_free (struct summary *summary);

/* All threads of one name.  */
struct thread_group
{
  struct profile_thread sum;
  size_t first; /* Its members in the table's THREADS.  */
  size_t count;
};

/* Groups, and the members of each, come with the most time first.  Names are
   the profile's.  */
struct thread_table
{
  VECTOR (struct thread_group) groups;
  struct profile_thread *threads;
};

struct thread_table group_threads (const struct profile *profile);
void thread_table_free (struct thread_table *table);

#endif
