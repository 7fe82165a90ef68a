#include "gprof-multi/object/elf_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct elf_file *
elf_new (const char *path)
{
  struct elf_file *file = xcalloc (1, sizeof *file);
  file->path = xstrdup (path);
  return file;
}

void
elf_close (struct elf_file *file)
{
  if (!file)
    return;
  for (size_t i = 0; i < file->sections.count; i++)
    free (file->sections.items[i].unpacked);
  if (file->is_mapped)
    munmap (file->bytes, file->size);
  else
    free (file->bytes);
  free (file->sections.items);
  free (file->segments.items);
  free (file->copy_of);
  free (file->path);
  free (file);
}

void
elf_warn (struct elf_file *file, const char *format, ...)
{
  char text[1024];
  va_list arguments;
  if (file->has_warned)
    return;
  file->has_warned = true;
  va_start (arguments, format);
  vsnprintf (text, sizeof text, format, arguments);
  va_end (arguments);
  warning ("%s%s: %s", file->copy_of ? "the cache's copy of " : "",
           file->copy_of ? file->copy_of : file->path, text);
}

struct elf_section *
elf_section_named (const struct elf_file *file, const char *name)
{
  for (size_t i = 0; i < file->sections.count; i++)
    if (file->sections.items[i].bytes
        && strcmp (file->sections.items[i].name, name) == 0)
      return &file->sections.items[i];
  return NULL;
}

struct elf_section *
elf_section_of_type (const struct elf_file *file, uint32_t type)
{
  for (size_t i = 0; i < file->sections.count; i++)
    if (file->sections.items[i].bytes && file->sections.items[i].type == type)
      return &file->sections.items[i];
  return NULL;
}

struct elf_section *
elf_section_at (const struct elf_file *file, uint64_t index)
{
  return index < file->sections.count ? &file->sections.items[index] : NULL;
}

struct elf_section *
elf_section_holding (const struct elf_file *file, uint64_t address)
{
  for (size_t i = 0; i < file->sections.count; i++)
    {
      struct elf_section *section = &file->sections.items[i];
      if (section->bytes && (section->flags & SHF_ALLOC)
          && address - section->address < section->size)
        return section;
    }
  return NULL;
}

struct cursor
elf_contents (const struct elf_file *file, const struct elf_section *section)
{
  struct cursor in = { 0 };
  if (section && section->bytes)
    in = cursor_over (section->bytes, section->size);
  in.big_endian = file->big_endian;
  return in;
}

struct cursor
elf_loaded_at (const struct elf_file *file, uint64_t address)
{
  for (size_t i = 0; i < file->segments.count; i++)
    {
      const struct elf_segment *segment = &file->segments.items[i];
      if (segment->type == PT_LOAD
          && address - segment->address < cursor_left (&segment->contents))
        return cursor_from (segment->contents, address - segment->address);
    }
  return (struct cursor){ .failed = true };
}

struct cursor
string_table (struct cursor strings)
{
  while (cursor_left (&strings) && strings.end[-1])
    strings.end--;
  return strings;
}
