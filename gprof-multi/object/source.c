#include "gprof-multi/object/source.h"

#include "gprof-multi/object/dwarf_lines.h"
#include "gprof-multi/object/dwarf_ranges.h"
#include "gprof-multi/object/dwarf_split.h"

#include <stdlib.h>
#include <sys/param.h>

/* Compilers make chains of three or four origins; damage can make a loop.  */
enum
{
  MAX_ORIGINS = 16
};

/* The code in a unit.  A span's value is the offset of an entry.  */
struct unit_code
{
  struct dwarf_unit *unit; /* It or its split unit; NULL until read.  */
  span_list functions;
  span_list inlined;
};

struct source_index
{
  struct dwarf *dwarf;
  struct search_path search;
  span_list units;        /* To indices of the units.  */
  struct unit_code *code; /* One for each unit.  */
  struct map table_indices;
  VECTOR (struct line_table *) tables;
  bool has_lines;
  VECTOR (struct line_range) lines;
};

/* Units may share a table.  */
static struct line_table *
line_table_of (struct source_index *index, const struct dwarf_unit *unit)
{
  if (unit->dwarf->skeleton)
    unit = unit->dwarf->skeleton;
  struct dwarf_value offset = unit->root.values[ATTR_STMT_LIST];
  bool has_folder = unit->root.values[ATTR_COMP_DIR].meaning != VALUE_ABSENT;
  uint32_t at = map_intern (
      &index->table_indices,
      offset.meaning == VALUE_NUMBER ? offset.number : UINT64_MAX,
      2 * (unit->dwarf == index->dwarf) + has_folder, index->tables.count);
  if (at >= index->tables.count)
    *VECTOR_ADD (&index->tables) = line_table_new (unit);
  return index->tables.items[at];
}

static bool
may_have_code (const struct dwarf_unit *unit)
{
  return unit->root.tag == TAG_COMPILE_UNIT
         || unit->root.tag == TAG_SKELETON_UNIT;
}

static void
locate_unit (struct source_index *index, size_t number)
{
  const struct dwarf_unit *unit = &index->dwarf->units.items[number];
  if (!may_have_code (unit)
      || dwarf_add_ranges (unit, &unit->root, number, &index->units)
      || unit->encoding.version > 2)
    return;

  /* Version 2 has no way to say that a unit's code is in pieces.  */
  const span_list *rows = line_table_rows (line_table_of (index, unit));
  for (size_t i = 0; i < rows->count && dwarf_spend (index->dwarf, 8); i++)
    spans_add (&index->units, rows->items[i].start, rows->items[i].end,
               number);
}

struct source_index *
source_index_new (struct elf_file *file, struct elf_file *shared,
                  struct search_path search)
{
  struct source_index *index = xcalloc (1, sizeof *index);
  index->search = search;
  index->dwarf
      = dwarf_new (file, shared ? dwarf_new (shared, NULL, NULL) : NULL, NULL);
  index->code = xcalloc (index->dwarf->units.count, sizeof *index->code);
  for (size_t i = 0; i < index->dwarf->units.count; i++)
    locate_unit (index, i);
  spans_finish (&index->units);
  return index;
}

void
source_index_free (struct source_index *index)
{
  if (!index)
    return;
  for (size_t i = 0; i < index->tables.count; i++)
    line_table_free (index->tables.items[i]);
  for (size_t i = 0; i < index->dwarf->units.count; i++)
    {
      if (index->code[i].unit != &index->dwarf->units.items[i])
        split_unit_close (index->code[i].unit);
      free (index->code[i].functions.items);
      free (index->code[i].inlined.items);
    }
  dwarf_free (index->dwarf->shared);
  dwarf_free (index->dwarf);
  map_free (&index->table_indices);
  free (index->tables.items);
  free (index->units.items);
  free (index->lines.items);
  free (index->code);
  free (index);
}

void
source_start_lines_in_file_0 (struct source_index *index)
{
  index->dwarf->starts_in_file_0 = true;
}

static struct dwarf_unit *
unit_at (const struct source_index *index, uint64_t address)
{
  const struct span *span = spans_find (&index->units, address);
  return span ? &index->dwarf->units.items[span->value] : NULL;
}

bool
source_line_at (struct source_index *index, uint64_t address,
                struct source_place *place)
{
  const struct dwarf_unit *unit = unit_at (index, address);
  if (!unit)
    return false;
  struct line_table *table = line_table_of (index, unit);
  const struct span *row = spans_find (line_table_rows (table), address);
  return row && line_table_place (table, row, place);
}

static const struct unit_code *
code_of (struct source_index *index, struct dwarf_unit *unit)
{
  struct unit_code *code = &index->code[unit - index->dwarf->units.items];
  if (code->unit)
    return code;
  struct dwarf_unit *split = split_unit_open (unit, &index->search);
  code->unit = unit = split ? split : unit;
  struct cursor in = unit->entries;
  for (struct dwarf_entry entry; dwarf_next_entry (unit, &in, &entry);)
    if (entry.tag == TAG_SUBPROGRAM)
      dwarf_add_ranges (unit, &entry, entry.offset, &code->functions);
    else if (entry.tag == TAG_INLINED_SUBROUTINE)
      dwarf_add_ranges (unit, &entry, entry.offset, &code->inlined);
  spans_finish (&code->functions);
  spans_finish (&code->inlined);
  return code;
}

/* A value, and the unit in whose terms it is given.  */
struct inherited
{
  const struct dwarf_unit *unit;
  struct dwarf_value value;
};

/* Fill the zeroed ATTRIBUTES for the function at ADDRESS, or the innermost
   one inlined there, from its own entry and then from its origins.  */
static void
describe_function (struct source_index *index, uint64_t address, bool inlined,
                   struct inherited attributes[ATTR_COUNT])
{
  struct dwarf_unit *unit = unit_at (index, address);
  if (!unit)
    return;
  const struct unit_code *code = code_of (index, unit);
  const struct span *span
      = spans_find (inlined ? &code->inlined : &code->functions, address);
  if (!span)
    return;
  struct dwarf_value next = { VALUE_REFERENCE, { span->value } };
  struct dwarf_entry entry;
  unit = code->unit;
  for (int depth = 0;
       depth < MAX_ORIGINS && (unit = dwarf_follow (unit, next, &entry));
       depth++)
    {
      for (int i = 0; i < ATTR_COUNT; i++)
        if (attributes[i].value.meaning == VALUE_ABSENT)
          attributes[i] = (struct inherited){ unit, entry.values[i] };
      next = entry.values[ATTR_ORIGIN];
    }
}

bool
source_declaration (struct source_index *index, uint64_t start,
                    struct source_place *place)
{
  struct inherited attributes[ATTR_COUNT] = { 0 };
  describe_function (index, start, false, attributes);
  const struct inherited *file = &attributes[ATTR_DECL_FILE];
  struct dwarf_value line = attributes[ATTR_DECL_LINE].value;
  if (file->value.meaning != VALUE_NUMBER || line.meaning != VALUE_NUMBER
      || !line.number || line.number > UINT32_MAX)
    return false;
  const char *path = line_table_file (line_table_of (index, file->unit),
                                      file->value.number);
  if (path)
    *place = (struct source_place){ path, line.number };
  return path;
}

const char *
source_function_name (struct source_index *index, uint64_t address,
                      bool inlined)
{
  struct inherited attributes[ATTR_COUNT] = { 0 };
  describe_function (index, address, inlined, attributes);
  const struct inherited *name = &attributes[ATTR_LINKAGE_NAME];
  if (name->value.meaning == VALUE_ABSENT)
    name = &attributes[ATTR_NAME];
  return dwarf_string (name->unit, name->value);
}

uint64_t
source_next_name (struct source_index *index, uint64_t address)
{
  struct dwarf_unit *unit = unit_at (index, address);
  if (!unit)
    return UINT64_MAX;
  const struct unit_code *code = code_of (index, unit);
  return MIN (spans_next_edge (&code->functions, address),
              spans_next_edge (&code->inlined, address));
}

/* Add the rows that PART of a unit holds.  Going by parts keeps the order of
   addresses, and counts once the code that several units describe.  */
static void
collect_lines (struct source_index *index, const struct span *part)
{
  struct line_table *table
      = line_table_of (index, &index->dwarf->units.items[part->value]);
  const span_list *rows = line_table_rows (table);
  size_t first = count_up_to (rows->items, rows->count, sizeof *rows->items,
                              part->start);
  for (size_t i = first ? first - 1 : 0;
       i < rows->count && rows->items[i].start < part->end; i++)
    {
      const struct span *row = &rows->items[i];
      struct line_range line = {
        .start = MAX (row->start, part->start),
        .end = MIN (row->end, part->end),
      };
      if (line.start < line.end && line_table_place (table, row, &line.place))
        *VECTOR_ADD (&index->lines) = line;
    }
}

const struct line_range *
source_lines (struct source_index *index, size_t *count)
{
  for (size_t i = 0; !index->has_lines && i < index->units.count; i++)
    collect_lines (index, &index->units.items[i]);
  index->has_lines = true;
  *count = index->lines.count;
  return index->lines.items;
}
