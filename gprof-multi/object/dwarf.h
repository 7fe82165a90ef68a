/* One file's DWARF, versions 2 to 5: its sections, its units and the entries
   in them.  Damage draws one warning and then reads as "not known".  */

#ifndef GPROF_MULTI_DWARF_H
#define GPROF_MULTI_DWARF_H

#include "gprof-multi/object/dwarf_form.h"
#include "gprof-multi/object/elf_file.h"
#include "gprof-multi/object/spans.h"
#include "gprof-multi/support/map.h"

enum dwarf_section
{
  DEBUG_ABBREV,
  DEBUG_ADDR,
  DEBUG_INFO,
  DEBUG_LINE,
  DEBUG_LINE_STR,
  DEBUG_RANGES,
  DEBUG_RNGLISTS,
  DEBUG_STR,
  DEBUG_STR_OFFSETS,
  DEBUG_SECTION_COUNT
};

enum dwarf_tag
{
  TAG_NONE = 0, /* It ends a list of children.  */
  TAG_CLASS = 0x02,
  TAG_COMPILE_UNIT = 0x11,
  TAG_STRUCTURE = 0x13,
  TAG_UNION = 0x17,
  TAG_INLINED_SUBROUTINE = 0x1d,
  TAG_SUBPROGRAM = 0x2e,
  TAG_NAMESPACE = 0x39,
  TAG_SKELETON_UNIT = 0x4a
};

/* The attributes that are kept, by numbers of our own.  */
enum dwarf_attribute
{
  ATTR_IGNORED,
  ATTR_ADDR_BASE,
  ATTR_CALL_FILE,
  ATTR_CALL_LINE,
  ATTR_COMP_DIR,
  ATTR_DECL_COLUMN,
  ATTR_DECL_FILE,
  ATTR_DECL_LINE,
  ATTR_DWO_ID,
  ATTR_DWO_NAME,
  ATTR_HIGH_PC,
  ATTR_LINKAGE_NAME,
  ATTR_LOW_PC,
  ATTR_NAME,
  ATTR_ORIGIN, /* The abstract origin or the specification.  */
  ATTR_RANGES,
  ATTR_RANGES_BASE,
  ATTR_RNGLISTS_BASE,
  ATTR_STMT_LIST,
  ATTR_STR_OFFSETS_BASE,
  ATTR_COUNT
};

struct dwarf_entry
{
  uint64_t offset;
  uint64_t tag;
  bool has_children;
  struct dwarf_value values[ATTR_COUNT];
};

/* What one pass over a unit finds; see dwarf_outline.h.  */
struct unit_outline
{
  bool is_read;
  span_list functions; /* From addresses to the offsets of entries.  */
  span_list scopes;    /* From an entry's offset to that of its scope.  */
  /* By file and line: the column of the first nameless type, and of one that
     lies elsewhere on that line.  */
  struct map first_columns;
  struct map other_columns;
};

struct dwarf_unit
{
  uint64_t offset; /* In .debug_info.  */
  struct dwarf *dwarf;
  struct dwarf_encoding encoding;
  uint64_t split_id; /* Common to a skeleton and its split unit.  */
  uint64_t abbreviations;
  bool has_abbreviation_index;
  struct cursor entries;
  struct dwarf_entry root;
  struct unit_outline outline;
};

struct dwarf
{
  struct elf_file *file;
  struct dwarf *shared; /* What dwz moved to another file, or NULL.  */
  const struct dwarf_unit *skeleton; /* If this is a .dwo file.  */
  struct cursor sections[DEBUG_SECTION_COUNT];
  bool has_read[DEBUG_SECTION_COUNT];
  VECTOR (struct dwarf_unit) units;
  struct map abbreviations; /* From a table and a code to an offset.  */
  uint64_t code_start;
  uint64_t code_end;
  uint64_t steps_left;
  bool starts_in_file_0; /* See object_start_lines_in_file_0.  */
};

/* FILE's DWARF, with no units yet.  */
struct dwarf *dwarf_new (struct elf_file *file, struct dwarf *shared,
                         const struct dwarf_unit *skeleton);
void dwarf_free (struct dwarf *dwarf);

/* Take CONTENTS for SECTION, in place of the file's section of that name.  */
void dwarf_set_section (struct dwarf *dwarf, enum dwarf_section section,
                        struct cursor contents);

/* Read the header and the root entry of each unit, and return DWARF.  */
struct dwarf *dwarf_read_units (struct dwarf *dwarf);

/* SECTION, from OFFSET on.  */
struct cursor dwarf_section_at (struct dwarf *dwarf,
                                enum dwarf_section section, uint64_t offset);

/* Warn that SECTION is damaged, and return false.  */
bool dwarf_damaged (struct dwarf *dwarf, enum dwarf_section section);

/* Count STEPS of work on a table that others may refer to as well.  False once
   the work is out of proportion to the file's size.  */
bool dwarf_spend (struct dwarf *dwarf, uint64_t steps);

/* The linker leaves the DWARF of discarded code in place, at an address such
   as 0, from where it may overlap live code.  */
static inline bool
dwarf_is_live (const struct dwarf *dwarf, uint64_t start)
{
  return start >= dwarf->code_start && start < dwarf->code_end;
}

/* Read the next entry through IN, a part of UNIT's entries.  */
bool dwarf_next_entry (struct dwarf_unit *unit, struct cursor *in,
                       struct dwarf_entry *entry);

/* UNIT's entries from the one at OFFSET on.  */
static inline struct cursor
dwarf_entries_from (const struct dwarf_unit *unit, uint64_t offset)
{
  return cursor_from (unit->entries, offset - unit->root.offset);
}

/* Read the entry that REFERENCE, a value in UNIT, refers to.  Return that
   entry's unit, or NULL.  */
struct dwarf_unit *dwarf_follow (const struct dwarf_unit *unit,
                                 struct dwarf_value reference,
                                 struct dwarf_entry *entry);

/* The string that VALUE stands for, or NULL.  */
const char *dwarf_string (const struct dwarf_unit *unit,
                          struct dwarf_value value);

/* Item INDEX, of SIZE bytes, of the table in SECTION that UNIT's attribute
   BASE points to; UINT64_MAX if there is none.  */
uint64_t dwarf_indexed (const struct dwarf_unit *unit,
                        enum dwarf_section section, enum dwarf_attribute base,
                        uint64_t index, unsigned size);

#endif
