#include "gprof-multi/object/source.h"

#include "gprof-multi/object/demangle.h"
#include "gprof-multi/object/dwarf_function.h"
#include "gprof-multi/object/dwarf_lines.h"
#include "gprof-multi/object/dwarf_outline.h"
#include "gprof-multi/object/dwarf_ranges.h"
#include "gprof-multi/object/dwarf_split.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Only damage nests inlined calls so deeply.  */
enum
{
  MAX_INLINE_DEPTH = 1024
};

/* A function that has been asked about.  */
struct known_function
{
  struct dwarf_unit *unit;
  struct inline_tree tree;
  struct inlined_frame *frames; /* For each call; nameless until needed.  */
};

struct source_index
{
  struct dwarf *dwarf;
  struct split_finder splits;
  span_list units; /* To indices of the units.  */
  /* For each unit, itself or its split unit; NULL until needed.  */
  struct dwarf_unit **full_units;
  struct map function_indices;
  VECTOR (struct known_function) functions;
  struct map name_indices;
  string_list names;
  VECTOR (struct inlined_frame) chain;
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
                  const char *run_path, struct search_path search)
{
  struct source_index *index = xcalloc (1, sizeof *index);
  index->splits
      = (struct split_finder){ .run_path = run_path, .search = search };
  struct dwarf *moved
      = shared ? dwarf_read_units (dwarf_new (shared, NULL, NULL)) : NULL;
  index->dwarf = dwarf_read_units (dwarf_new (file, moved, NULL));
  index->full_units
      = xcalloc (index->dwarf->units.count, sizeof (struct dwarf_unit *));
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
    if (index->full_units[i] != &index->dwarf->units.items[i])
      split_unit_close (&index->splits, index->full_units[i]);
  for (size_t i = 0; i < index->functions.count; i++)
    {
      inline_tree_free (&index->functions.items[i].tree);
      free (index->functions.items[i].frames);
    }
  elf_close (index->splits.package);
  dwarf_free (index->dwarf->shared);
  dwarf_free (index->dwarf);
  map_free (&index->table_indices);
  free (index->tables.items);
  free (index->units.items);
  free (index->lines.items);
  free (index->full_units);
  map_free (&index->function_indices);
  free (index->functions.items);
  map_free (&index->name_indices);
  string_list_free (&index->names);
  free (index->chain.items);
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
  return row && line_table_row_place (table, row, place);
}

/* The unit that has the entries for ADDRESS, or NULL.  */
static struct dwarf_unit *
full_unit_at (struct source_index *index, uint64_t address)
{
  struct dwarf_unit *unit = unit_at (index, address);
  if (!unit)
    return NULL;
  struct dwarf_unit **full
      = &index->full_units[unit - index->dwarf->units.items];
  if (!*full && !(*full = split_unit_open (&index->splits, unit)))
    *full = unit;
  return *full;
}

static const struct span *
function_span (struct dwarf_unit *unit, uint64_t address)
{
  return unit ? spans_find (&outline_of (unit)->functions, address) : NULL;
}

static bool
read_function_at (struct source_index *index, uint64_t address,
                  struct dwarf_function *function)
{
  struct dwarf_unit *unit = full_unit_at (index, address);
  const struct span *span = function_span (unit, address);
  if (span)
    dwarf_function_read (function, unit, span->value);
  return span;
}

/* The place that FUNCTION's attributes FILE and LINE give.  */
static bool
place_of (struct source_index *index, const struct dwarf_function *function,
          enum dwarf_attribute file, enum dwarf_attribute line,
          struct source_place *place)
{
  const struct inherited *in = &function->attributes[file];
  struct dwarf_value number = function->attributes[line].value;
  return in->value.meaning == VALUE_NUMBER && number.meaning == VALUE_NUMBER
         && line_table_place (line_table_of (index, in->unit),
                              in->value.number, number.number, place);
}

static bool
declaration_of (struct source_index *index, struct dwarf_function function,
                struct source_place *place)
{
  dwarf_function_adopt_place (&function);
  return place_of (index, &function, ATTR_DECL_FILE, ATTR_DECL_LINE, place);
}

bool
source_declaration (struct source_index *index, uint64_t start,
                    struct source_place *place)
{
  struct dwarf_function function;
  return read_function_at (index, start, &function)
         && declaration_of (index, function, place);
}

/* The function around ADDRESS with its inlined calls, or NULL.  */
static struct known_function *
known_function_at (struct source_index *index, uint64_t address)
{
  struct dwarf_unit *unit = full_unit_at (index, address);
  const struct span *span = function_span (unit, address);
  if (!span)
    return NULL;
  uint32_t at = map_intern (&index->function_indices, (uintptr_t)unit,
                            span->value, index->functions.count);
  if (at >= index->functions.count)
    {
      struct inline_tree tree = inline_tree_read (unit, span->value);
      *VECTOR_ADD (&index->functions) = (struct known_function){
        unit, tree, xcalloc (tree.calls.count, sizeof (struct inlined_frame))
      };
    }
  return &index->functions.items[at];
}

static const char *
qualified_name (struct source_index *index,
                const struct dwarf_function *function)
{
  uint32_t at = map_intern (&index->name_indices, (uintptr_t)function->unit,
                            function->offset, index->names.count);
  if (at >= index->names.count)
    *VECTOR_ADD (&index->names) = dwarf_qualified_name (function);
  return index->names.items[at];
}

static struct inlined_frame
frame_of (struct source_index *index, const struct dwarf_function *function)
{
  struct inlined_frame frame
      = { .name = dwarf_function_text (function, ATTR_LINKAGE_NAME) };
  const char *own = dwarf_function_text (function, ATTR_NAME);
  if (!frame.name)
    frame.name = qualified_name (index, function);
  else if (own && rust_stem_length (frame.name))
    frame.instance = strpbrk (own, "<{") ? own : "";
  declaration_of (index, *function, &frame.declared);
  place_of (index, function, ATTR_CALL_FILE, ATTR_CALL_LINE, &frame.call);
  return frame;
}

bool
source_origin (struct source_index *index, uint64_t start,
               struct inlined_frame *origin)
{
  struct dwarf_function function;
  if (!read_function_at (index, start, &function))
    return false;
  *origin = frame_of (index, &function);
  return origin->name;
}

size_t
source_inlined_frames (struct source_index *index, uint64_t address,
                       const struct inlined_frame **frames)
{
  struct known_function *known = known_function_at (index, address);
  const struct span *span
      = known ? spans_find (&known->tree.spans, address) : NULL;
  index->chain.count = 0;
  for (uint32_t at = span ? span->value : NO_INDEX; at != NO_INDEX;
       at = known->tree.calls.items[at].caller)
    {
      struct inlined_frame *frame = &known->frames[at];
      if (!frame->name)
        {
          struct dwarf_function call;
          dwarf_function_read (&call, known->unit,
                               known->tree.calls.items[at].offset);
          *frame = frame_of (index, &call);
        }
      /* A chain with a gap would give lines to the wrong functions.  */
      if (!frame->name || index->chain.count == MAX_INLINE_DEPTH)
        return 0;
      *VECTOR_ADD (&index->chain) = *frame;
    }
  struct inlined_frame *chain = index->chain.items;
  for (size_t i = 0, count = index->chain.count; i < count / 2; i++)
    {
      struct inlined_frame inner = chain[i];
      chain[i] = chain[count - 1 - i];
      chain[count - 1 - i] = inner;
    }
  *frames = chain;
  return index->chain.count;
}

static bool
read_inlined_at (struct source_index *index, uint64_t address,
                 struct dwarf_function *call)
{
  struct known_function *known = known_function_at (index, address);
  const struct span *span
      = known ? spans_find (&known->tree.spans, address) : NULL;
  if (span)
    dwarf_function_read (call, known->unit,
                         known->tree.calls.items[span->value].offset);
  return span;
}

const char *
source_function_name (struct source_index *index, uint64_t address,
                      bool inlined)
{
  struct dwarf_function function;
  if (!(inlined ? read_inlined_at : read_function_at) (index, address,
                                                       &function))
    return NULL;
  const char *name = dwarf_function_text (&function, ATTR_LINKAGE_NAME);
  return name ? name : dwarf_function_text (&function, ATTR_NAME);
}

uint64_t
source_next_name (struct source_index *index, uint64_t address)
{
  struct dwarf_unit *unit = full_unit_at (index, address);
  if (!unit)
    return UINT64_MAX;
  uint64_t edge = spans_next_edge (&outline_of (unit)->functions, address);
  const struct known_function *known = known_function_at (index, address);
  return known ? MIN (edge, spans_next_edge (&known->tree.spans, address))
               : edge;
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
      if (line.start < line.end
          && line_table_row_place (table, row, &line.place))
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
