/* The part of an extended profile that belongs to one process, read and
   checked but not yet tied to functions.  */

#ifndef GPROF_MULTI_LOAD_SECTION_H
#define GPROF_MULTI_LOAD_SECTION_H

#include "gmon/write.h"
#include "gprof-multi/load/inputs.h"

/* A reference in an item or an entry has become a link: 1 more than the index
   of what it names, or 0.  Only REF fields still tell places in the file.  */
struct section
{
  const char *file;
  bool is_live;
  VECTOR (struct gmon_item) items[GMON_TYPES]; /* By type.  */
  VECTOR (struct gmon_entry) entries[GMON_TYPES];
};

static inline struct gmon_item *
section_process (const struct section *section)
{
  return section->items[GMON_PROCESS].items;
}

/* False, after a message, ends the reading.  */
typedef bool section_visitor (struct section *section, void *context);

/* Pass each section of INPUT to VISIT, holding one in memory at a time.  False
   after a message.  */
bool sections_read (const struct input *input, section_visitor *visit,
                    void *context);

/* Append SECTION to a file.  It is of no further use then.  */
void section_write (struct section *section, struct gmon_writer *writer);

#endif
