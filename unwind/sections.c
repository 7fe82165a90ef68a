#include "unwind/sections.h"

#include <elf.h>

static uint64_t
header_field (struct cursor file, size_t offset, unsigned size)
{
  cursor_bytes (&file, offset);
  return cursor_uint (&file, size);
}

#define HEADER_FIELD(file, name)                                              \
  header_field (file, offsetof (Elf64_Ehdr, name),                            \
                sizeof ((Elf64_Ehdr *)0)->name)

/* Fill in all but the name, and return where that lies among the names.  */
static uint32_t
read_section (struct cursor file, unsigned index, struct file_section *section)
{
  struct cursor in = file;
  cursor_bytes (&in, HEADER_FIELD (file, e_shoff));
  cursor_bytes (&in, index * sizeof (Elf64_Shdr));
  uint32_t name = cursor_u32 (&in);
  section->type = cursor_u32 (&in);
  section->flags = cursor_u64 (&in);
  section->address = cursor_u64 (&in);
  cursor_bytes (&file, cursor_u64 (&in));
  section->bytes = cursor_part (&file, cursor_u64 (&in));
  if (section->type == SHT_NOBITS || section->flags & SHF_COMPRESSED)
    cursor_fail (&section->bytes);
  return name;
}

bool
file_section_at (struct cursor file, unsigned index,
                 struct file_section *section)
{
  struct file_section names;
  if (header_field (file, EI_CLASS, 2) != (ELFDATA2LSB << 8 | ELFCLASS64)
      || index >= HEADER_FIELD (file, e_shnum)
      || index >= cursor_left (&file) / sizeof (Elf64_Shdr))
    return false;
  read_section (file, HEADER_FIELD (file, e_shstrndx), &names);
  cursor_bytes (&names.bytes, read_section (file, index, section));
  section->name = cursor_string (&names.bytes);
  return true;
}

struct file_section
file_section_named (struct cursor file, const char *name)
{
  struct file_section section;
  for (unsigned index = 0; file_section_at (file, index, &section); index++)
    if (is_named (section.name, name))
      return section;
  return (struct file_section){ .name = "" };
}
