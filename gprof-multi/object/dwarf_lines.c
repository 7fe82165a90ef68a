#include "gprof-multi/object/dwarf_lines.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum opcode
{
  OP_EXTENDED = 0,
  OP_COPY = 1,
  OP_ADVANCE_PC = 2,
  OP_ADVANCE_LINE = 3,
  OP_SET_FILE = 4,
  OP_CONST_ADD_PC = 8,
  OP_FIXED_ADVANCE_PC = 9
};

enum
{
  EXTENDED_END_SEQUENCE = 1,
  EXTENDED_SET_ADDRESS = 2,
  CONTENT_PATH = 1,
  CONTENT_FOLDER = 2,
  CONTENT_MD5 = 5,
  MAX_CONTENTS = 16,
  STEPS_PER_BYTE = 8 /* Since rows and files take memory too.  */
};

struct path_entry
{
  struct dwarf_value name;
  uint64_t folder;
  const uint8_t *md5;
  char *path; /* Joined when first asked for.  */
};

typedef VECTOR (struct path_entry) path_list;

struct line_table
{
  const struct dwarf_unit *unit;
  struct dwarf_encoding encoding;
  uint8_t instruction_size;
  int8_t line_base;
  uint8_t line_range;
  uint8_t opcode_base;
  const uint8_t *operand_counts;
  path_list folders;
  path_list files;
  struct cursor program; /* What has not been run.  */
  span_list rows;        /* A value is a file's index above a 32-bit line.  */
};

/* Before version 5, folder 0 is the unit's own and files count from 1.  */
static void
read_old_paths (struct line_table *table, struct cursor *in)
{
  struct dwarf_value name = { .meaning = VALUE_TEXT };
  VECTOR_ADD (&table->folders)->name = table->unit->root.values[ATTR_COMP_DIR];
  while (*(name.text = cursor_string (in)))
    VECTOR_ADD (&table->folders)->name = name;
  VECTOR_ADD (&table->files)->name.meaning = VALUE_ABSENT;
  while (*(name.text = cursor_string (in)))
    {
      *VECTOR_ADD (&table->files)
          = (struct path_entry){ .name = name, .folder = cursor_uleb (in) };
      cursor_uleb (in); /* Its time and its size.  */
      cursor_uleb (in);
    }
}

static void
read_paths (const struct line_table *table, struct cursor *in,
            path_list *paths)
{
  uint64_t contents[MAX_CONTENTS];
  uint64_t forms[MAX_CONTENTS];
  unsigned width = cursor_u8 (in);
  if (width > MAX_CONTENTS)
    {
      cursor_fail (in);
      return;
    }
  for (unsigned i = 0; i < width; i++)
    {
      contents[i] = cursor_uleb (in);
      forms[i] = cursor_uleb (in);
    }
  uint64_t count = cursor_uleb (in);
  if (count > cursor_left (in))
    cursor_fail (in);
  for (; count && !in->failed; count--)
    {
      struct path_entry *entry = VECTOR_ADD (paths);
      for (unsigned i = 0; i < width; i++)
        {
          struct dwarf_value value
              = dwarf_read_value (in, forms[i], &table->encoding);
          if (contents[i] == CONTENT_PATH)
            entry->name = value;
          else if (contents[i] == CONTENT_FOLDER)
            entry->folder = value.number;
          else if (contents[i] == CONTENT_MD5 && value.meaning == VALUE_DIGEST)
            entry->md5 = value.digest;
        }
    }
}

static bool
read_header (struct line_table *table, struct cursor section)
{
  struct dwarf_encoding *encoding = &table->encoding;
  struct cursor program = dwarf_read_unit (&section, encoding);
  if (!dwarf_spend (table->unit->dwarf,
                    (uint64_t)STEPS_PER_BYTE * cursor_left (&program)))
    return false;
  encoding->address_size = table->unit->encoding.address_size;
  if (encoding->version >= 5)
    cursor_bytes (&program, 2); /* The sizes of addresses and segments.  */
  struct cursor in
      = cursor_part (&program, cursor_uint (&program, encoding->offset_size));
  table->instruction_size = cursor_u8 (&in);
  /* Operations per instruction, and whether rows begin statements.  */
  cursor_bytes (&in, encoding->version >= 4 ? 2 : 1);
  table->line_base = (int8_t)cursor_u8 (&in);
  table->line_range = cursor_u8 (&in);
  table->opcode_base = cursor_u8 (&in);
  table->operand_counts
      = cursor_bytes (&in, table->opcode_base - UINT64_C (1));
  if (encoding->version < 5)
    read_old_paths (table, &in);
  else
    {
      read_paths (table, &in, &table->folders);
      read_paths (table, &in, &table->files);
    }
  if (in.failed || !table->line_range)
    return false;
  table->program = program;
  return true;
}

struct line_table *
line_table_new (const struct dwarf_unit *unit)
{
  struct line_table *table = xcalloc (1, sizeof *table);
  struct dwarf_value offset = unit->root.values[ATTR_STMT_LIST];
  table->unit = unit;
  if (offset.meaning == VALUE_NUMBER
      && !read_header (
          table, dwarf_section_at (unit->dwarf, DEBUG_LINE, offset.number)))
    {
      dwarf_damaged (unit->dwarf, DEBUG_LINE);
      table->files.count = 0;
    }
  return table;
}

void
line_table_free (struct line_table *table)
{
  for (size_t i = 0; i < table->files.count; i++)
    free (table->files.items[i].path);
  free (table->files.items);
  free (table->folders.items);
  free (table->rows.items);
  free (table);
}

/* Put the folder numbered INDEX before PATH, a string that this consumes,
   unless PATH is absolute.  */
static char *
put_in_folder (const struct line_table *table, uint64_t index, char *path)
{
  if (*path == '/' || index >= table->folders.count)
    return path;
  const char *folder
      = dwarf_string (table->unit, table->folders.items[index].name);
  if (!folder || !*folder)
    return path;
  int length = (int)strnlen (folder, PATH_MAX);
  char *joined = xasprintf ("%.*s/%s", length - (folder[length - 1] == '/'),
                            folder, path);
  free (path);
  return joined;
}

static const char *
path_of_file (struct line_table *table, uint64_t index)
{
  if (index >= table->files.count)
    return NULL;
  struct path_entry *file = &table->files.items[index];
  const char *name
      = file->path ? NULL : dwarf_string (table->unit, file->name);
  if (name)
    {
      file->path = put_in_folder (table, file->folder,
                                  xasprintf ("%.*s", PATH_MAX, name));
      if (file->folder)
        file->path = put_in_folder (table, 0, file->path);
    }
  return file->path;
}

/* The registers of the line program, and the row that it made last.  */
struct line_state
{
  uint64_t address;
  uint32_t file;
  uint32_t line;
  bool has_row;
  bool is_live;
  struct span row;
};

static struct line_state
sequence_start (const struct line_table *table)
{
  bool is_file_0
      = table->unit->dwarf->starts_in_file_0 && table->encoding.version >= 5;
  return (struct line_state){ .file = is_file_0 ? 0 : 1, .line = 1 };
}

/* A row reaches up to the next one.  */
static void
add_row (struct line_table *table, struct line_state *state)
{
  if (!state->has_row)
    state->is_live = dwarf_is_live (table->unit->dwarf, state->address);
  else if (state->is_live)
    spans_add (&table->rows, state->row.start, state->address,
               state->row.value);
  state->has_row = true;
  state->row.start = state->address;
  state->row.value = (uint64_t)state->file << 32 | state->line;
}

static void
run_extended (struct line_table *table, struct line_state *state)
{
  struct cursor in
      = cursor_part (&table->program, cursor_uleb (&table->program));
  uint8_t opcode = cursor_u8 (&in);
  if (opcode == EXTENDED_END_SEQUENCE)
    {
      add_row (table, state);
      *state = sequence_start (table);
    }
  else if (opcode == EXTENDED_SET_ADDRESS && cursor_left (&in) <= 8)
    state->address = cursor_uint (&in, cursor_left (&in));
}

static uint64_t
special_advance (const struct line_table *table, unsigned opcode)
{
  return (opcode - table->opcode_base) / table->line_range
         * table->instruction_size;
}

static void
run_standard (struct line_table *table, struct line_state *state,
              uint8_t opcode)
{
  struct cursor *in = &table->program;
  switch (opcode)
    {
    case OP_EXTENDED:
      run_extended (table, state);
      break;
    case OP_COPY:
      add_row (table, state);
      break;
    case OP_ADVANCE_PC:
      state->address += cursor_uleb (in) * table->instruction_size;
      break;
    case OP_ADVANCE_LINE:
      state->line += (uint32_t)cursor_sleb (in);
      break;
    case OP_SET_FILE:
      state->file = cursor_uleb (in);
      break;
    case OP_CONST_ADD_PC:
      state->address += special_advance (table, UINT8_MAX);
      break;
    case OP_FIXED_ADVANCE_PC:
      state->address += cursor_u16 (in);
      break;
    default:
      for (unsigned i = 0; i < table->operand_counts[opcode - 1]; i++)
        cursor_uleb (in);
    }
}

const span_list *
line_table_rows (struct line_table *table)
{
  struct line_state state = sequence_start (table);
  if (!cursor_left (&table->program))
    return &table->rows;
  while (cursor_left (&table->program))
    {
      uint8_t opcode = cursor_u8 (&table->program);
      if (opcode < table->opcode_base)
        {
          run_standard (table, &state, opcode);
          continue;
        }
      state.address += special_advance (table, opcode);
      state.line += table->line_base
                    + (opcode - table->opcode_base) % table->line_range;
      add_row (table, &state);
    }

  /* There is no telling where a damaged program went astray.  */
  if (table->program.failed || state.has_row)
    {
      dwarf_damaged (table->unit->dwarf, DEBUG_LINE);
      table->rows.count = 0;
    }
  spans_finish (&table->rows);
  return &table->rows;
}

bool
line_table_place (struct line_table *table, uint64_t file, uint64_t line,
                  struct source_place *place)
{
  const char *path = path_of_file (table, file);
  if (!path || !line || line > UINT32_MAX)
    return false;
  *place = (struct source_place){ path, line, table->files.items[file].md5 };
  return true;
}

bool
line_table_row_place (struct line_table *table, const struct span *row,
                      struct source_place *place)
{
  return line_table_place (table, row->value >> 32, (uint32_t)row->value,
                           place);
}
