/* Records and table entries of the extended format, as reading and writing
   pass them around: in the host's byte order.  */

#ifndef GMON_LAYOUT_H
#define GMON_LAYOUT_H

#include "gmon/format.h"

#include <stdbool.h>
#include <stddef.h>

/* A record that is no table.  */
struct gmon_item
{
  gmon_ref ref;
  union
  {
    struct gmon_record record;
    struct gmon_process process;
    struct gmon_object object;
    struct gmon_thread thread;
    struct gmon_note note;
    struct gmon_image image;
    struct gmon_name name;
    struct gmon_label label;
    struct gmon_switch control;
    struct gmon_timeline timeline;
    struct gmon_answers answers;
    struct gmon_coverage coverage;
    struct gmon_sites sites;
    struct gmon_counters counters;
  };
  char *tail; /* What follows the fixed part.  */
  size_t tail_size;
};

struct gmon_entry
{
  gmon_ref ref;
  gmon_ref object; /* That of its table.  */
  union
  {
    uint64_t key; /* 0 in an entry that is not in use.  */
    struct gmon_arc arc;
    struct gmon_enter_arc enter;
    struct gmon_frame frame;
    struct gmon_sample sample;
    struct gmon_extent extent;
    struct gmon_event event;
  };
};

/* A field that names a record or an entry of type TARGET.  */
struct gmon_reference
{
  size_t offset; /* In a gmon_item or a gmon_entry; 0 ends a list.  */
  enum gmon_type target;
  bool is_required;
};

/* All that generic code knows about a type of record.  */
struct gmon_layout
{
  size_t size; /* Of the record's fixed part, or of the table's entries.  */
  /* A digit for each number at the start, its size in bytes.  */
  const char *numbers;
  bool is_table;
  unsigned strings;  /* How many must follow the fixed part.  */
  size_t least_size; /* Of the entries of an earlier release, or 0.  */
  /* The offset in a gmon_entry of the count that only grows, or 0.  */
  size_t counter;
  struct gmon_reference references[3];
};

/* The field of ITEM_OR_ENTRY that REFERENCE describes.  */
static inline gmon_ref *
gmon_field (void *item_or_entry, const struct gmon_reference *reference)
{
  return (gmon_ref *)((char *)item_or_entry + reference->offset);
}

extern const struct gmon_layout gmon_header_layout, gmon_table_layout;

/* NULL for a type that readers skip.  */
const struct gmon_layout *gmon_layout_of (uint32_t type);

/* Copy a structure from the file's byte order to the host's, or back.  */
void gmon_convert (void *to, const void *from,
                   const struct gmon_layout *layout);

#endif
