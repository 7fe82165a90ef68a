/* Finding out which file, and which build of it, a loaded object is.  */

#ifndef LIBMCOUNT_OBJECTS_IDENTITY_H
#define LIBMCOUNT_OBJECTS_IDENTITY_H

#include "libmcount/objects/object.h"

/* An ELF object in memory.  */
struct mapped_elf
{
  uintptr_t bias;
  const ElfW (Ehdr) * header; /* NULL if it is not mapped.  */
  const ElfW (Phdr) * segments;
  size_t segment_count;
};

/* This module's own header, by courtesy of the linker.  */
extern const ElfW (Ehdr) __ehdr_start __attribute__ ((visibility ("hidden")));

/* The object whose first page is at HEADER.  */
struct mapped_elf mapped_elf_at (const ElfW (Ehdr) * header);

/* Its first segment of TYPE, or NULL.  */
const ElfW (Phdr) * find_segment (const struct mapped_elf *elf, uint32_t type);

/* Fill *MODEL for objects_add.  FLAGS are of enum gmon_object_flag.  NAME is
   the loader's, and NULL for this module.  The path lasts until the next
   call.  False if the object has no code.  */
bool identify_object (struct object *model, const struct mapped_elf *elf,
                      const char *name, uint32_t flags);

#endif
