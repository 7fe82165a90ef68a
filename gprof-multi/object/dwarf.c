#include "gprof-multi/object/dwarf.h"

#include "gprof-multi/object/compression.h"

#include <stdio.h>
#include <stdlib.h>

enum
{
  /* Real files take a few steps for each byte, and have entries of at most a
     few dozen attributes.  */
  STEPS_PER_BYTE = 32,
  MAX_ATTRIBUTES = 128
};

enum
{
  MIPS_LINKAGE_NAME = 0x2007,
  FIRST_GNU_ATTRIBUTE = 0x2130
};

enum unit_type
{
  UNIT_TYPE = 2,
  UNIT_SKELETON = 4,
  UNIT_SPLIT_COMPILE = 5,
  UNIT_SPLIT_TYPE = 6
};

static const char *const section_names[DEBUG_SECTION_COUNT] = {
  [DEBUG_ABBREV] = "abbrev",
  [DEBUG_ADDR] = "addr",
  [DEBUG_INFO] = "info",
  [DEBUG_LINE] = "line",
  [DEBUG_LINE_STR] = "line_str",
  [DEBUG_RANGES] = "ranges",
  [DEBUG_RNGLISTS] = "rnglists",
  [DEBUG_STR] = "str",
  [DEBUG_STR_OFFSETS] = "str_offsets",
};

/* Whatever the linker has to relocate is not in a .dwo file.  */
static struct cursor
read_section (const struct dwarf *dwarf, enum dwarf_section section)
{
  char name[32];
  if (!dwarf->skeleton)
    return debug_section_contents (dwarf->file, section_names[section]);
  if (section == DEBUG_ADDR || section == DEBUG_RANGES)
    return debug_section_contents (dwarf->skeleton->dwarf->file,
                                   section_names[section]);
  snprintf (name, sizeof name, "%s.dwo", section_names[section]);
  return debug_section_contents (dwarf->file, name);
}

void
dwarf_set_section (struct dwarf *dwarf, enum dwarf_section section,
                   struct cursor contents)
{
  bool has_strings = section == DEBUG_STR || section == DEBUG_LINE_STR;
  dwarf->sections[section] = has_strings ? string_table (contents) : contents;
  dwarf->has_read[section] = true;
  dwarf->steps_left += (uint64_t)STEPS_PER_BYTE * cursor_left (&contents);
}

struct cursor
dwarf_section_at (struct dwarf *dwarf, enum dwarf_section section,
                  uint64_t offset)
{
  if (!dwarf->has_read[section])
    dwarf_set_section (dwarf, section, read_section (dwarf, section));
  return cursor_from (dwarf->sections[section], offset);
}

bool
dwarf_damaged (struct dwarf *dwarf, enum dwarf_section section)
{
  elf_warn (dwarf->file,
            "its DWARF in .debug_%s is damaged or of an unknown version, so "
            "some source lines are missing",
            section_names[section]);
  return false;
}

bool
dwarf_spend (struct dwarf *dwarf, uint64_t steps)
{
  bool is_affordable = steps <= dwarf->steps_left;
  dwarf->steps_left = is_affordable ? dwarf->steps_left - steps : 0;
  return is_affordable;
}

static enum dwarf_attribute
attribute_of (uint64_t code)
{
  static const uint8_t standard[] = {
    [0x03] = ATTR_NAME,         [0x10] = ATTR_STMT_LIST,
    [0x11] = ATTR_LOW_PC,       [0x12] = ATTR_HIGH_PC,
    [0x1b] = ATTR_COMP_DIR,     [0x31] = ATTR_ORIGIN,
    [0x3a] = ATTR_DECL_FILE,    [0x3b] = ATTR_DECL_LINE,
    [0x47] = ATTR_ORIGIN,       [0x55] = ATTR_RANGES,
    [0x6e] = ATTR_LINKAGE_NAME, [0x72] = ATTR_STR_OFFSETS_BASE,
    [0x73] = ATTR_ADDR_BASE,    [0x74] = ATTR_RNGLISTS_BASE,
    [0x76] = ATTR_DWO_NAME,     [0x58] = ATTR_CALL_FILE,
    [0x59] = ATTR_CALL_LINE,    [0x39] = ATTR_DECL_COLUMN,
  };
  /* Vendors had these before the standard did.  */
  static const uint8_t gnu[]
      = { ATTR_DWO_NAME, ATTR_DWO_ID, ATTR_RANGES_BASE, ATTR_ADDR_BASE };
  if (code < COUNT_OF (standard))
    return standard[code];
  if (code - FIRST_GNU_ATTRIBUTE < COUNT_OF (gnu))
    return gnu[code - FIRST_GNU_ATTRIBUTE];
  return code == MIPS_LINKAGE_NAME ? ATTR_LINKAGE_NAME : ATTR_IGNORED;
}

/* One attribute of an abbreviation.  */
struct attribute_shape
{
  uint64_t code;
  uint64_t form;
  int64_t constant;
};

static bool
next_shape (struct cursor *in, struct attribute_shape *shape)
{
  shape->code = cursor_uleb (in);
  shape->form = cursor_uleb (in);
  shape->constant = shape->form == FORM_IMPLICIT_CONST ? cursor_sleb (in) : 0;
  return shape->code || shape->form;
}

/* Step over an abbreviation, leave *BODY at its tag and return its code, which
   is 0 at the end of the table.  */
static uint64_t
next_abbreviation (struct dwarf *dwarf, struct cursor *in, struct cursor *body)
{
  uint64_t code = cursor_uleb (in);
  struct attribute_shape shape;
  unsigned count = 0;
  *body = *in;
  if (!code)
    return 0;
  cursor_uleb (in);
  cursor_u8 (in);
  while (count <= MAX_ATTRIBUTES && next_shape (in, &shape))
    count++;
  return dwarf_spend (dwarf, count + 1) && count <= MAX_ATTRIBUTES ? code : 0;
}

static void
index_abbreviations (struct dwarf_unit *unit)
{
  struct dwarf *dwarf = unit->dwarf;
  uint64_t table = unit->abbreviations;
  struct cursor in = dwarf_section_at (dwarf, DEBUG_ABBREV, table);
  struct cursor body;
  unit->has_abbreviation_index = true;
  if (map_find (&dwarf->abbreviations, table, 0) != NO_INDEX)
    return;
  map_intern (&dwarf->abbreviations, table, 0, 0);

  /* An entry of the map is dear, so it counts as several steps.  */
  for (uint64_t code; (code = next_abbreviation (dwarf, &in, &body))
                      && dwarf_spend (dwarf, STEPS_PER_BYTE);)
    map_intern (&dwarf->abbreviations, table, code,
                body.at - dwarf->sections[DEBUG_ABBREV].at);
}

static struct cursor
find_abbreviation (const struct dwarf_unit *unit, uint64_t code)
{
  struct dwarf *dwarf = unit->dwarf;
  if (unit->has_abbreviation_index)
    return dwarf_section_at (
        dwarf, DEBUG_ABBREV,
        map_find (&dwarf->abbreviations, unit->abbreviations, code));

  /* Most units are read no further than their root and need no index.  */
  struct cursor in
      = dwarf_section_at (dwarf, DEBUG_ABBREV, unit->abbreviations);
  struct cursor body;
  for (uint64_t found; (found = next_abbreviation (dwarf, &in, &body));)
    if (found == code)
      return body;
  return (struct cursor){ .failed = true };
}

static bool
read_entry (const struct dwarf_unit *unit, struct cursor *in,
            struct dwarf_entry *entry)
{
  *entry = (struct dwarf_entry){
    .offset = in->at - unit->dwarf->sections[DEBUG_INFO].at
  };
  uint64_t code = cursor_uleb (in);
  if (!code)
    return !in->failed;
  struct cursor shapes = find_abbreviation (unit, code);
  entry->tag = cursor_uleb (&shapes);
  entry->has_children = cursor_u8 (&shapes);
  for (struct attribute_shape shape; next_shape (&shapes, &shape);)
    {
      struct dwarf_value value
          = dwarf_read_value (in, shape.form, &unit->encoding);
      if (shape.form == FORM_IMPLICIT_CONST)
        value.number = shape.constant;
      entry->values[attribute_of (shape.code)] = value;
    }
  if (shapes.failed || in->failed)
    return dwarf_damaged (unit->dwarf, DEBUG_INFO);
  return true;
}

bool
dwarf_next_entry (struct dwarf_unit *unit, struct cursor *in,
                  struct dwarf_entry *entry)
{
  if (!unit->has_abbreviation_index)
    index_abbreviations (unit);
  return cursor_left (in) && read_entry (unit, in, entry);
}

static bool
read_unit_header (struct cursor *info, struct dwarf_unit *unit)
{
  struct dwarf_encoding *encoding = &unit->encoding;
  struct cursor in = dwarf_read_unit (info, encoding);
  uint8_t type = 0;
  if (encoding->version >= 5)
    {
      type = cursor_u8 (&in);
      encoding->address_size = cursor_u8 (&in);
    }
  unit->abbreviations = cursor_uint (&in, encoding->offset_size);
  if (encoding->version < 5)
    encoding->address_size = cursor_u8 (&in);
  if (type == UNIT_SKELETON || type == UNIT_SPLIT_COMPILE)
    unit->split_id = cursor_u64 (&in);
  else if (type == UNIT_TYPE || type == UNIT_SPLIT_TYPE)
    cursor_bytes (&in, 8 + encoding->offset_size);
  unit->entries = in;
  return !in.failed
         && (encoding->address_size == 4 || encoding->address_size == 8);
}

struct dwarf *
dwarf_read_units (struct dwarf *dwarf)
{
  struct cursor info = dwarf_section_at (dwarf, DEBUG_INFO, 0);
  const uint8_t *start = info.at;
  struct map first_users = { 0 };
  while (cursor_left (&info))
    {
      struct dwarf_unit unit = { .offset = info.at - start, .dwarf = dwarf };
      bool is_sound = read_unit_header (&info, &unit);
      struct cursor in = unit.entries;
      /* After dwz, thousands of small units share one large table.  */
      if (is_sound
          && map_intern (&first_users, unit.abbreviations, 0,
                         dwarf->units.count)
                 != dwarf->units.count)
        index_abbreviations (&unit);
      if (!is_sound || !read_entry (&unit, &in, &unit.root) || !unit.root.tag)
        {
          dwarf_damaged (dwarf, DEBUG_INFO);
          continue;
        }
      if (unit.root.values[ATTR_DWO_ID].meaning == VALUE_NUMBER)
        unit.split_id = unit.root.values[ATTR_DWO_ID].number;
      *VECTOR_ADD (&dwarf->units) = unit;
    }
  map_free (&first_users);
  return dwarf;
}

static void
find_code_bounds (struct dwarf *dwarf, const struct elf_file *file)
{
  dwarf->code_start = UINT64_MAX;
  for (size_t i = 0; i < file->sections.count; i++)
    {
      const struct elf_section *section = &file->sections.items[i];
      if (!(section->flags & SHF_EXECINSTR))
        continue;
      if (section->address < dwarf->code_start)
        dwarf->code_start = section->address;
      if (section->address + section->size > dwarf->code_end)
        dwarf->code_end = section->address + section->size;
    }
}

struct dwarf *
dwarf_new (struct elf_file *file, struct dwarf *shared,
           const struct dwarf_unit *skeleton)
{
  struct dwarf *dwarf = xcalloc (1, sizeof *dwarf);
  dwarf->file = file;
  dwarf->shared = shared;
  dwarf->skeleton = skeleton;
  find_code_bounds (dwarf, skeleton ? skeleton->dwarf->file : file);
  return dwarf;
}

void
dwarf_free (struct dwarf *dwarf)
{
  if (!dwarf)
    return;
  for (size_t i = 0; i < dwarf->units.count; i++)
    {
      struct unit_outline *outline = &dwarf->units.items[i].outline;
      free (outline->functions.items);
      free (outline->scopes.items);
      map_free (&outline->first_columns);
      map_free (&outline->other_columns);
    }
  map_free (&dwarf->abbreviations);
  free (dwarf->units.items);
  free (dwarf);
}

struct dwarf_unit *
dwarf_follow (const struct dwarf_unit *unit, struct dwarf_value reference,
              struct dwarf_entry *entry)
{
  struct dwarf *dwarf = unit->dwarf;
  uint64_t offset = reference.number;
  if (reference.meaning == VALUE_UNIT_REFERENCE)
    offset += unit->offset;
  else if (reference.meaning == VALUE_SHARED_REFERENCE && dwarf->shared)
    dwarf = dwarf->shared;
  else if (reference.meaning != VALUE_REFERENCE)
    return NULL;

  size_t count = count_up_to (dwarf->units.items, dwarf->units.count,
                              sizeof *unit, offset);
  if (!count)
    return NULL;
  struct dwarf_unit *holder = &dwarf->units.items[count - 1];
  struct cursor in = dwarf_entries_from (holder, offset);
  return dwarf_next_entry (holder, &in, entry) ? holder : NULL;
}

uint64_t
dwarf_indexed (const struct dwarf_unit *unit, enum dwarf_section section,
               enum dwarf_attribute base, uint64_t index, unsigned size)
{
  struct dwarf_value table = unit->root.values[base];
  if (table.meaning != VALUE_NUMBER || index > UINT32_MAX)
    return UINT64_MAX;
  struct cursor in = dwarf_section_at (unit->dwarf, section, table.number);
  cursor_bytes (&in, index * size);
  uint64_t item = cursor_uint (&in, size);
  return in.failed ? UINT64_MAX : item;
}

static const char *
string_in (struct dwarf *dwarf, enum dwarf_section section, uint64_t offset)
{
  if (!dwarf)
    return NULL;
  const char *string
      = string_at (dwarf_section_at (dwarf, section, 0), offset);
  if (!string)
    dwarf_damaged (dwarf, section);
  return string;
}

const char *
dwarf_string (const struct dwarf_unit *unit, struct dwarf_value value)
{
  switch (value.meaning)
    {
    case VALUE_TEXT:
      return value.text;
    case VALUE_STRING_OFFSET:
      return string_in (unit->dwarf, DEBUG_STR, value.number);
    case VALUE_LINE_STRING_OFFSET:
      return string_in (unit->dwarf, DEBUG_LINE_STR, value.number);
    case VALUE_SHARED_STRING_OFFSET:
      return string_in (unit->dwarf->shared, DEBUG_STR, value.number);
    case VALUE_STRING_INDEX:
      return string_in (unit->dwarf, DEBUG_STR,
                        dwarf_indexed (unit, DEBUG_STR_OFFSETS,
                                       ATTR_STR_OFFSETS_BASE, value.number,
                                       unit->encoding.offset_size));
    default:
      return NULL;
    }
}
