#include "gprof-multi/object/dwarf_package.h"

#include "gprof-multi/object/compression.h"

enum
{
  MAX_COLUMNS = 16,
  COLUMN_RNGLISTS = 8 /* In version 2 this number stands for macros.  */
};

struct package_index
{
  uint32_t version;
  uint32_t column_count;
  uint32_t slot_count;
  struct cursor ids;     /* A hash table of the units.  */
  struct cursor rows;    /* For each slot, counted from 1.  */
  struct cursor columns; /* Which section each stands for.  */
  struct cursor offsets;
  struct cursor sizes;
};

static bool
read_index (struct cursor in, struct package_index *index)
{
  /* Version 5 has 16 bits and padding where GNU's version 2 has 32.  */
  struct cursor start = in;
  index->version = cursor_u32 (&in) == 2 ? 2 : cursor_u16 (&start);
  index->column_count = cursor_u32 (&in);
  uint64_t unit_count = cursor_u32 (&in);
  index->slot_count = cursor_u32 (&in);
  if (index->column_count > MAX_COLUMNS)
    return false;
  uint64_t row_size = UINT64_C (4) * index->column_count;
  index->ids = cursor_part (&in, UINT64_C (8) * index->slot_count);
  index->rows = cursor_part (&in, UINT64_C (4) * index->slot_count);
  index->columns = cursor_part (&in, row_size);
  index->offsets = cursor_part (&in, unit_count * row_size);
  index->sizes = cursor_part (&in, unit_count * row_size);
  return !in.failed && (index->version == 2 || index->version == 5);
}

static uint64_t
item_at (struct cursor table, uint64_t index, unsigned size)
{
  cursor_bytes (&table, index * size);
  return cursor_uint (&table, size);
}

/* The row of the unit ID, or 0.  */
static uint64_t
find_row (const struct package_index *index, uint64_t id)
{
  uint64_t mask = index->slot_count - 1;
  uint64_t slot = id & mask, step = (id >> 32 & mask) | 1;
  for (uint32_t i = 0; i < index->slot_count; i++, slot = (slot + step) & mask)
    {
      uint64_t row = item_at (index->rows, slot, 4);
      if (!row || item_at (index->ids, slot, 8) == id)
        return row;
    }
  return 0;
}

struct dwarf *
package_part (struct elf_file *package, const struct dwarf_unit *skeleton)
{
  static const struct
  {
    uint32_t column;
    enum dwarf_section section;
  } wanted[] = { { 1, DEBUG_INFO },
                 { 3, DEBUG_ABBREV },
                 { 6, DEBUG_STR_OFFSETS },
                 { COLUMN_RNGLISTS, DEBUG_RNGLISTS } };
  struct package_index index;
  uint64_t row
      = read_index (debug_section_contents (package, "cu_index"), &index)
            ? find_row (&index, skeleton->split_id)
            : 0;
  if (!row)
    return NULL;
  struct dwarf *dwarf = dwarf_new (package, NULL, skeleton);
  for (uint32_t i = 0; i < index.column_count; i++)
    for (size_t k = 0; k < COUNT_OF (wanted); k++)
      if (wanted[k].column == item_at (index.columns, i, 4)
          && (wanted[k].column != COLUMN_RNGLISTS || index.version == 5))
        {
          uint64_t cell = (row - 1) * index.column_count + i;
          struct cursor in = dwarf_section_at (
              dwarf, wanted[k].section, item_at (index.offsets, cell, 4));
          dwarf_set_section (
              dwarf, wanted[k].section,
              cursor_part (&in, item_at (index.sizes, cell, 4)));
        }
  return dwarf;
}
