/* A loaded object's dynamic section and symbols.  */

#ifndef LIBMCOUNT_OBJECTS_DYNAMIC_H
#define LIBMCOUNT_OBJECTS_DYNAMIC_H

#include "libmcount/objects/identity.h"

struct dynamic
{
  struct mapped_elf elf;
  const ElfW (Dyn) * entries;
  ElfW (Sym) * symbols;
  const char *strings;
  const uint16_t *versions;
  const uint32_t *gnu_hash;
};

/* All but the program headers.  */
struct dynamic dynamic_of (const struct link_map *map);

/* False if the object's program headers cannot be found.  */
bool dynamic_read (struct dynamic *dynamic, const struct link_map *map,
                   bool is_executable);

/* The value of the entry with TAG, or the address in it; 0 if there is none.
 */
uintptr_t dynamic_value (const struct dynamic *dynamic, long tag);
void *dynamic_pointer (const struct dynamic *dynamic, long tag);

/* "" if there is none.  */
const char *dynamic_soname (const struct dynamic *dynamic);

/* The next definition of NAME after AFTER, which is null at first; or NULL. */
ElfW (Sym)
    * dynamic_find (const struct dynamic *dynamic, const char *name,
                    const ElfW (Sym) * after);

/* The symbols that a search can find lie from *FIRST up to *END.  */
void dynamic_exported (const struct dynamic *dynamic, ElfW (Sym) * *first,
                       ElfW (Sym) * *end);

bool dynamic_is_default_version (const struct dynamic *dynamic,
                                 const ElfW (Sym) * symbol);

/* Make the symbols writable, or put their protection back.  */
bool dynamic_unprotect (const struct dynamic *dynamic, bool writable);

/* Where they may not be made writable, have the loader use a copy of them
   instead.  The object has not been relocated yet.  */
bool dynamic_copy_symbols (struct dynamic *dynamic);

/* The address that the relocated object uses for the variable NAME, which may
   be that of a copy in the executable; or NULL.  */
void *dynamic_variable (const struct dynamic *dynamic, const char *name);

/* Whether this is libc, or a library that was part of glibc before 2.34.  */
bool is_part_of_libc (const struct dynamic *dynamic);

bool is_libgcc (const struct dynamic *dynamic);
bool is_loader (const struct dynamic *dynamic);

/* Whether this is libc.so.6 itself.  */
bool is_libc (const struct dynamic *dynamic);

static inline bool
is_function (const ElfW (Sym) * symbol)
{
  int type = ELF64_ST_TYPE (symbol->st_info);
  return (type == STT_FUNC || type == STT_GNU_IFUNC)
         && symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS;
}

#endif
