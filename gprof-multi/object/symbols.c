#include "gprof-multi/object/symbols.h"

#include <string.h>

enum
{
  VERSION_HIDDEN = 0x8000,
  /* Symbols may share a name, but no linker shares more than this.  */
  NAME_BYTES_PER_BYTE = 32
};

static struct cursor
contents_of_type (const struct elf_file *file, uint32_t type)
{
  return elf_contents (file, elf_section_of_type (file, type));
}

static bool
has_sound_names (const struct symbol_table *table)
{
  struct cursor in = table->entries;
  uint64_t allowance = (uint64_t)NAME_BYTES_PER_BYTE
                       * (cursor_left (&in) + cursor_left (&table->names));
  for (size_t i = 0; i < table->count; i++)
    {
      struct cursor entry = cursor_part (&in, table->entry_size);
      const char *name = string_at (table->names, cursor_u32 (&entry));
      if (!name
          || __builtin_sub_overflow (allowance, strlen (name), &allowance))
        return false;
    }
  return true;
}

struct symbol_table
symbol_table (struct elf_file *file, uint32_t type)
{
  struct symbol_table table = { .file = file, .code_file = file };
  if (file && file->machine == EM_PPC64)
    table.descriptors = elf_section_named (file, ".opd");
  const struct elf_section *section
      = file ? elf_section_of_type (file, type) : NULL;
  if (!section)
    return table;
  table.entries = elf_contents (file, section);
  table.entry_size
      = file->word_size == 8 ? sizeof (Elf64_Sym) : sizeof (Elf32_Sym);
  table.count = section->size / table.entry_size;
  table.names = string_table (
      elf_contents (file, elf_section_at (file, section->link)));
  if (type == SHT_DYNSYM)
    table.versions = contents_of_type (file, SHT_GNU_versym);
  else
    table.large_indices = contents_of_type (file, SHT_SYMTAB_SHNDX);
  if (!has_sound_names (&table))
    {
      elf_warn (file,
                "its symbol table %s is damaged, so some functions are shown "
                "by address; copy or build it again",
                section->name);
      table.count = 0;
    }
  return table;
}

struct symbol_table
fullest_symbol_table (struct elf_file *file, struct elf_file *debug)
{
  struct symbol_table own = symbol_table (file, SHT_SYMTAB);
  struct symbol_table separate = symbol_table (debug, SHT_SYMTAB);
  separate.descriptors = own.descriptors;
  separate.code_file = file;
  return separate.count > own.count ? separate : own;
}

static const struct elf_section *
section_of (const struct symbol_table *table, size_t index, unsigned number,
            uint64_t address)
{
  const struct elf_file *file = table->file;
  if (number == SHN_XINDEX)
    {
      struct cursor in = cursor_from (table->large_indices, 4 * index);
      return elf_section_at (file, cursor_u32 (&in));
    }
  if (number == SHN_UNDEF || number >= SHN_LORESERVE)
    return NULL;
  return file->sections_are_inferred ? elf_section_holding (file, address)
                                     : elf_section_at (file, number);
}

const struct elf_section *
read_symbol (const struct symbol_table *table, size_t index,
             struct raw_symbol *symbol)
{
  struct cursor in = cursor_from (table->entries, index * table->entry_size);
  bool is_wide = table->file->word_size == 8;
  symbol->name = string_at (table->names, cursor_u32 (&in));
  symbol->address = is_wide ? 0 : cursor_u32 (&in);
  symbol->size = is_wide ? 0 : cursor_u32 (&in);
  uint8_t info = cursor_u8 (&in);
  cursor_u8 (&in); /* The visibility.  */
  unsigned number = cursor_u16 (&in);
  if (is_wide)
    {
      symbol->address = cursor_u64 (&in);
      symbol->size = cursor_u64 (&in);
    }
  symbol->binding = ELF64_ST_BIND (info);
  symbol->type = ELF64_ST_TYPE (info);
  symbol->is_defined = number != SHN_UNDEF;

  /* The lowest bit marks Thumb code and is no part of its address.  */
  if (table->file->machine == EM_ARM && symbol->type == STT_FUNC)
    symbol->address &= ~UINT64_C (1);

  const struct elf_section *section
      = section_of (table, index, number, symbol->address);
  const struct elf_section *descriptors = table->descriptors;
  symbol->by_descriptor
      = descriptors && symbol->is_defined
        && (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC)
        && symbol->address - descriptors->address < descriptors->size;
  if (symbol->by_descriptor)
    {
      in = cursor_from (elf_contents (table->code_file, descriptors),
                        symbol->address - descriptors->address);
      symbol->address = cursor_u64 (&in);
      section = elf_section_holding (table->code_file, symbol->address);
    }
  symbol->in_code = section && (section->flags & SHF_EXECINSTR);
  return symbol->in_code ? section : NULL;
}

bool
has_old_version (const struct symbol_table *table, size_t index)
{
  struct cursor in = cursor_from (table->versions, 2 * index);
  return cursor_u16 (&in) & VERSION_HIDDEN;
}

static bool
imports_any (struct elf_file *file, const char *const *names, size_t count)
{
  struct symbol_table table = symbol_table (file, SHT_DYNSYM);
  for (size_t i = 0; i < table.count; i++)
    {
      struct raw_symbol symbol;
      read_symbol (&table, i, &symbol);
      for (size_t k = 0; !symbol.is_defined && k < count; k++)
        if (strcmp (symbol.name, names[k]) == 0)
          return true;
    }
  return false;
}

bool
imports_hooks (struct elf_file *file)
{
  static const char *const hooks[]
      = { "mcount", "_mcount", "__fentry__", "__gnu_mcount_nc",
          "__cyg_profile_func_enter" };
  return imports_any (file, hooks, COUNT_OF (hooks));
}

/* Unless it is asked to list its nops, -mnop-mcount leaves no trace but the
   start-up code that -pg links.  */
bool
is_prepared_for_hooks (struct elf_file *file)
{
  static const char *const start[] = { "__monstartup" };
  return elf_section_named (file, "__patchable_function_entries")
         || elf_section_named (file, "__mcount_loc")
         || elf_section_named (file, "xray_instr_map")
         || (file->type == ET_EXEC
             && imports_any (file, start, COUNT_OF (start)));
}
