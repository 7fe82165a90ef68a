#include "unwind/go_table.h"

#include "unwind/sections.h"

#include <elf.h>

enum
{
  WORD = 8,
  /* In moduledata, which starts with the address of the table.  */
  MODULE_NAMES = 1 * WORD,
  MODULE_TEXT = 22 * WORD
};

/* The layout that the table at IN has, or 0 if it is none.  */
static unsigned
version_at (struct cursor in)
{
  uint32_t magic = cursor_u32 (&in);
  uint32_t sizes = cursor_u32 (&in);
  if (sizes != (WORD << 24 | 1 << 16) && sizes != (WORD << 24 | 4 << 16))
    return 0;
  return magic == 0xfffffff1   ? 20
         : magic == 0xfffffff0 ? 18
         : magic == 0xfffffffa ? 16
                               : 0;
}

/* The external linker merges the table of a position-independent program into
   its other relocated data.  */
static struct file_section
find_table (struct cursor file)
{
  struct file_section found = file_section_named (file, ".gopclntab");
  if (!version_at (found.bytes))
    found = file_section_named (file, ".data.rel.ro.gopclntab");
  if (version_at (found.bytes)
      || !file_section_named (file, ".go.buildinfo").type)
    return found;
  found = file_section_named (file, ".data.rel.ro");
  for (; cursor_left (&found.bytes) && !version_at (found.bytes);
       found.address += WORD)
    cursor_bytes (&found.bytes, WORD);
  return found;
}

/* A pointer in the program's data.  */
struct pointer
{
  uint64_t address;
  uint64_t value;
};

/* Find the first pointer from address FROM on, which must also have VALUE
   unless that is 0.  It is a relocation's addend, or else a word of writable
   data.  */
static struct pointer
find_pointer (struct cursor file, uint64_t from, uint64_t value)
{
  struct file_section section;
  struct pointer best = { UINT64_MAX, 0 };
  for (unsigned index = 0; file_section_at (file, index, &section); index++)
    {
      bool is_relocations = section.type == SHT_RELA;
      if (!(section.flags & (is_relocations ? SHF_ALLOC : SHF_WRITE)))
        continue;
      for (uint64_t at = section.address; cursor_left (&section.bytes);
           at += WORD)
        {
          struct pointer it = { at, 0 };
          if (is_relocations)
            {
              it.address = cursor_u64 (&section.bytes);
              cursor_u64 (&section.bytes);
            }
          else if (at >= best.address)
            break;
          it.value = cursor_u64 (&section.bytes);
          if (it.value && (!value || it.value == value) && it.address >= from
              && it.address < best.address)
            best = it;
        }
    }
  return best;
}

/* The table's own note of where the text starts is missing since Go 1.26, and
   may await relocation before.  The runtime's moduledata always has it.  */
static void
read_module (struct go_table *table, struct cursor file, uint64_t address,
             uint64_t names_address)
{
  struct pointer names = find_pointer (file, 0, names_address);
  uint64_t module = names.address - MODULE_NAMES;
  struct pointer text = find_pointer (file, module + MODULE_TEXT, 0);
  if (names.value && text.address == module + MODULE_TEXT
      && find_pointer (file, module, address).address == module)
    table->text = text.value;
}

static struct cursor
from_offset (struct cursor in, uint64_t offset)
{
  cursor_bytes (&in, offset);
  return in;
}

bool
go_table_open (struct go_table *table, const void *file, size_t size)
{
  struct file_section section = find_table (cursor_over (file, size));
  struct cursor all = section.bytes, in = from_offset (all, 6);
  *table = (struct go_table){ .version = version_at (all) };
  table->quantum = cursor_u16 (&in) & 0xff;
  table->count = cursor_u64 (&in);
  cursor_u64 (&in); /* The number of files.  */
  if (table->version >= 18)
    table->text = cursor_u64 (&in);
  uint64_t names = cursor_u64 (&in);
  table->names = from_offset (all, names);
  table->units = from_offset (all, cursor_u64 (&in));
  table->files = from_offset (all, cursor_u64 (&in));
  table->values = from_offset (all, cursor_u64 (&in));
  table->functions = from_offset (all, cursor_u64 (&in));
  bool is_sound = table->version && !in.failed
                  && table->count < cursor_left (&table->functions) / WORD;
  if (is_sound && table->version >= 18)
    read_module (table, cursor_over (file, size), section.address,
                 section.address + names);
  if (!is_sound || (table->version >= 18 && !table->text))
    *table = (struct go_table){ 0 };
  return table->count;
}

static unsigned
address_size (const struct go_table *table)
{
  return table->version >= 18 ? 4 : WORD;
}

/* The functions begin with pairs of an entry and the offset of a record.  */
static uint64_t
index_word (const struct go_table *table, uint64_t number)
{
  struct cursor in
      = from_offset (table->functions, number * address_size (table));
  return cursor_uint (&in, address_size (table));
}

bool
go_function_at (const struct go_table *table, uint64_t index,
                struct go_function *function)
{
  struct cursor in
      = from_offset (table->functions, index_word (table, 2 * index + 1));
  function->entry = table->text + cursor_uint (&in, address_size (table));
  function->end = table->text + index_word (table, 2 * index + 2);
  struct cursor name = from_offset (table->names, cursor_u32 (&in));
  function->name = cursor_string (&name);
  cursor_u64 (&in); /* Its arguments' size, and where it runs defers.  */
  function->depths = cursor_u32 (&in);
  function->files = cursor_u32 (&in);
  function->lines = cursor_u32 (&in);
  cursor_u32 (&in); /* How many further tables it has.  */
  function->unit = cursor_u32 (&in);
  function->first_line = table->version >= 20 ? (int32_t)cursor_u32 (&in) : 0;
  function->flags = cursor_u32 (&in) >> 8 & 0xff;
  return index < table->count && !in.failed && !name.failed
         && function->entry < function->end;
}

bool
go_function_around (const struct go_table *table, uint64_t address,
                    struct go_function *function)
{
  uint64_t index = 0;
  for (uint64_t left = table->count; left > 1; left -= left / 2)
    if (table->text + index_word (table, 2 * (index + left / 2)) <= address)
      index += left / 2;
  return go_function_at (table, index, function) && address >= function->entry
         && address < function->end;
}

/* A table of values is pairs of a change, with its sign in the lowest bit, and
   the length of code that the result holds for.  */
int32_t
go_value_at (const struct go_table *table, const struct go_function *function,
             uint32_t offset, uint64_t address)
{
  struct cursor in = from_offset (table->values, offset);
  uint32_t value = UINT32_MAX;
  uint64_t end = function->entry;
  while (offset && cursor_left (&in))
    {
      uint32_t change = (uint32_t)cursor_uleb (&in);
      if (!change && end != function->entry)
        break;
      value += change >> 1 ^ -(change & 1);
      end += cursor_uleb (&in) * table->quantum;
      if (address < end)
        return (int32_t)value;
    }
  return -1;
}
