/* One writer's tables in the profile, with an index to their entries.  Only
   that writer changes them, so counters need no lock and no atomic.  */

#ifndef LIBMCOUNT_STORE_WRITER_H
#define LIBMCOUNT_STORE_WRITER_H

#include "gmon/format.h"

#include <stddef.h>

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

/* Zeroed tables are empty.  */
struct tables
{
  struct table_index *index;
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
void *tables_find (const struct tables *tables, uint64_t tag,
                   const void *model);

/* Add a copy of MODEL and return it, or NULL.  Signals are blocked.  */
void *tables_add (struct tables *tables, const struct entry_kind *kind,
                  const void *model);

/* Forget everything, for a new file.  */
void tables_reset (struct tables *tables);

#endif
