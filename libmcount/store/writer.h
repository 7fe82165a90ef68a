/* A writer holds tables of a store, with an index to their entries.  Only one
   thread uses it, so counters need no lock and no atomic.  */

#ifndef LIBMCOUNT_STORE_WRITER_H
#define LIBMCOUNT_STORE_WRITER_H

#include "libmcount/store/store.h"

enum
{
  OPEN_TABLES = 48,
  TRAIL_LENGTH = 256
};

/* A table that still has room.  */
struct open_table
{
  struct gmon_table *table;
  uint32_t filled;
};

/* A zeroed writer needs only its STORE.  */
struct writer
{
  struct store *store;
  struct table_index *index;
  /* Those that INDEX has outgrown, smallest first.  */
  struct table_index *old_indexes[32];
  size_t entry_count;
  unsigned next_to_close;
  struct open_table open[OPEN_TABLES];
  /* The outer frames of the last stack, which the next mostly shares.  They
     lie together, where the index would cost two cache misses for each.  */
  struct trail_step
  {
    struct gmon_frame frame;
    gmon_ref ref;
  } trail[TRAIL_LENGTH];
};

/* An entry is known by its first 16 bytes, and by a TAG that is not 0 and
   tells apart entries in which those are alike.  */
struct entry_kind
{
  enum gmon_type type;
  gmon_ref object;
  uint32_t size;
  uint64_t tag;
};

/* The entry that starts like MODEL, or NULL.  A signal handler may interrupt
   this and add entries; the answer may then be NULL.  */
void *writer_find (const struct writer *writer, uint64_t tag,
                   const void *model);

/* Add a copy of MODEL and return it, or NULL.  Signals are blocked.  */
void *writer_add (struct writer *writer, const struct entry_kind *kind,
                  const void *model);

/* Have writer_find find ENTRY, which lies in no table.  */
void writer_remember (struct writer *writer, uint64_t tag, void *entry);

/* Give back its memory.  No search may be under way.  */
void writer_end (struct writer *writer);

/* Forget all entries, and write to STORE from now on.  */
void writer_start (struct writer *writer, struct store *store);

#endif
