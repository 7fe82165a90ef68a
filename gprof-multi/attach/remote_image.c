#include "gprof-multi/attach/remote_image.h"

#include "gprof-multi/object/elf_open.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum
{
  MOST_SEGMENTS = 64,
  LARGEST_IMAGE = 1 << 30,
  /* Some linkers leave a gap in memory, but none in the file, before the
     code.  */
  MOST_PAGES_OF_GAP = 64
};

struct headers
{
  ElfW (Ehdr) file;
  ElfW (Phdr) segments[MOST_SEGMENTS];
  uintptr_t bias;
};

/* Read the headers at ADDRESS, if they put MAPPING where it is.  */
static bool
read_headers (int tid, uintptr_t address, const struct mapping *mapping,
              struct headers *headers)
{
  ElfW (Ehdr) *file = &headers->file;
  if (read_remote (tid, address, file, sizeof *file) < sizeof *file
      || memcmp (file->e_ident, ELFMAG, SELFMAG) != 0
      || file->e_phentsize != sizeof (ElfW (Phdr))
      || file->e_phnum > MOST_SEGMENTS)
    return false;
  size_t size = file->e_phnum * sizeof (ElfW (Phdr));
  if (read_remote (tid, address + file->e_phoff, headers->segments, size)
      < size)
    return false;
  bool has_bias = false;
  for (size_t i = 0; i < file->e_phnum; i++)
    {
      const ElfW (Phdr) *segment = &headers->segments[i];
      uintptr_t shift = segment->p_vaddr - segment->p_offset;
      if (segment->p_type != PT_LOAD)
        continue;
      if (!has_bias)
        headers->bias = address - shift;
      has_bias = true;
      if (segment->p_flags & PF_X
          && headers->bias + shift == mapping->start - mapping->offset)
        return true;
    }
  return false;
}

static size_t
image_size (const struct headers *headers)
{
  size_t size = sizeof headers->file;
  for (size_t i = 0; i < headers->file.e_phnum; i++)
    {
      const ElfW (Phdr) *segment = &headers->segments[i];
      if (segment->p_type != PT_LOAD && segment->p_type != PT_DYNAMIC)
        continue;
      if (segment->p_offset > LARGEST_IMAGE
          || segment->p_filesz > LARGEST_IMAGE)
        return 0;
      if (segment->p_offset + segment->p_filesz > size)
        size = segment->p_offset + segment->p_filesz;
    }
  return size;
}

/* The loader has added the bias to some of the section's addresses.  */
static void
undo_relocation (uint8_t *section, size_t size, uintptr_t bias)
{
  ElfW (Dyn) entry;
  for (size_t at = 0; at + sizeof entry <= size; at += sizeof entry)
    {
      memcpy (&entry, section + at, sizeof entry);
      if (entry.d_tag == DT_DEBUG)
        entry.d_un.d_ptr = 0;
      else if (entry.d_un.d_ptr - bias < 2 * (uintptr_t)LARGEST_IMAGE)
        entry.d_un.d_ptr -= bias;
      memcpy (section + at, &entry, sizeof entry);
    }
}

/* The program's data stay out of the image, and so out of the profile.  */
static bool
copy_segments (int tid, const struct headers *headers, uint8_t *image)
{
  for (size_t i = 0; i < headers->file.e_phnum; i++)
    {
      const ElfW (Phdr) *segment = &headers->segments[i];
      bool is_dynamic = segment->p_type == PT_DYNAMIC;
      if (!is_dynamic
          && (segment->p_type != PT_LOAD || segment->p_flags & PF_W))
        continue;
      if (read_remote (tid, headers->bias + segment->p_vaddr,
                       image + segment->p_offset, segment->p_filesz)
          < segment->p_filesz)
        return false;
      if (is_dynamic)
        undo_relocation (image + segment->p_offset, segment->p_filesz,
                         headers->bias);
    }
  return true;
}

struct elf_file *
remote_image (int tid, const struct mapping *mapping)
{
  struct headers headers;
  size_t size = 0;
  for (size_t gap = 0; gap < MOST_PAGES_OF_GAP && !size; gap++)
    if (read_headers (tid,
                      mapping->start - mapping->offset - gap * getpagesize (),
                      mapping, &headers))
      size = image_size (&headers);
  if (!size)
    return NULL;
  uint8_t *image = xcalloc (size, 1);
  struct elf_file *file = NULL;
  if (copy_segments (tid, &headers, image))
    {
      headers.file.e_shoff = headers.file.e_shnum = headers.file.e_shstrndx
          = 0;
      memcpy (image, &headers.file, sizeof headers.file);
      file = elf_from_image (mapping->path, image, size);
    }
  free (image);
  return file;
}
