/* The records of one process, as section.h reads them.  */

#ifndef GPROF_MULTI_LOAD_RECORDS_H
#define GPROF_MULTI_LOAD_RECORDS_H

#include "gmon/layout.h"
#include "gprof-multi/support/memory.h"

typedef VECTOR (struct gmon_item) item_list;

/* A reference in an item or an entry has become a link: 1 more than the index
   of what it names, or 0.  Only REF fields still tell places in the file.  */
struct section
{
  const char *file;
  bool is_live;
  item_list items[GMON_TYPES]; /* By type.  */
  VECTOR (struct gmon_entry) entries[GMON_TYPES];
};

static inline struct gmon_item *
section_process (const struct section *section)
{
  return section->items[GMON_PROCESS].items;
}

#endif
