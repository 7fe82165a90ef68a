/* The sections of a 64-bit little-endian ELF file that lies in memory.
   Nothing here calls libc or reads outside the file.  */

#ifndef UNWIND_SECTIONS_H
#define UNWIND_SECTIONS_H

#include "gmon/cursor.h"

struct file_section
{
  const char *name;
  uint32_t type;
  uint64_t flags;
  uint64_t address;
  struct cursor bytes; /* Empty unless they lie in the file, uncompressed.  */
};

/* Read the section with INDEX; false past the last one.  */
bool file_section_at (struct cursor file, unsigned index,
                      struct file_section *section);

/* The section called NAME; it is empty if there is none.  */
struct file_section file_section_named (struct cursor file, const char *name);

/* Whether two strings are equal.  */
static inline bool
is_named (const char *name, const char *wanted)
{
  while (*name && *name == *wanted)
    name++, wanted++;
  return *name == *wanted;
}

#endif
