/* The entries of an ELF file's .symtab or .dynsym.  */

#ifndef GPROF_MULTI_SYMBOLS_H
#define GPROF_MULTI_SYMBOLS_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/elf_file.h"

struct symbol_table
{
  struct elf_file *file;
  size_t count;
  size_t entry_size;
  struct cursor entries;
  struct cursor names;
  struct cursor versions;
  struct cursor large_indices;
  /* On ppc64 a function's symbol may lead to a descriptor in .opd, whose first
     word is the address of the code.  These are that section and its file.  */
  const struct elf_section *descriptors;
  const struct elf_file *code_file;
};

/* The table of TYPE, SHT_SYMTAB or SHT_DYNSYM.  It is empty if FILE is NULL or
 has none, or after a warning.  */
struct symbol_table symbol_table (struct elf_file *file, uint32_t type);

/* The .symtab of FILE or that of DEBUG, whichever lists more.  */
struct symbol_table fullest_symbol_table (struct elf_file *file,
                                          struct elf_file *debug);

/* Read entry INDEX.  Return its section if that holds code, or NULL.  */
const struct elf_section *read_symbol (const struct symbol_table *table,
                                       size_t index,
                                       struct raw_symbol *symbol);

/* Whether entry INDEX is a version that new programs cannot link to.  */
bool has_old_version (const struct symbol_table *table, size_t index);

/* Whether FILE imports mcount or one of its kin.  */
bool imports_hooks (struct elf_file *file);

/* Whether FILE was built with room for calls of such hooks.  */
bool is_prepared_for_hooks (struct elf_file *file);

#endif
