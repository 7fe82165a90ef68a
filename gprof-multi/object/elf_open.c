#include "gprof-multi/object/elf_open.h"

#include "gmon/digest.h"
#include "gprof-multi/object/dynamic.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CUT_OFF "the ELF file is cut off or damaged; copy or build it again"
#define DAMAGED "its ELF headers are damaged; copy or build it again"

/* Far more than a loader takes; they keep the work in proportion.  */
enum
{
  MAX_SEGMENTS = 4096,
  MAX_NOTES = 256 /* In one section or segment.  */
};

/* Where the file header puts the program or the section headers.  */
struct header_table
{
  uint64_t offset;
  uint64_t count;
  unsigned entry_size;
};

struct file_header
{
  struct header_table segments;
  struct header_table sections;
  uint32_t names_index;
};

/* Files that people give in place of an executable.  */
static const struct
{
  const char *magic;
  const char *problem;
} foreign_kinds[] = {
  { "gmon", "it is a profile, not an ELF file; name the executable first" },
  { "#!", "it is a script, not an ELF file; name the program that it runs" },
  { "!<arch>", "it is an archive, not an ELF file; name the linked program" },
  { "", "it is not an ELF file; name an executable or a shared library" },
};

static bool
starts_with (const struct elf_file *file, const char *magic)
{
  size_t size = strlen (magic);
  return file->size >= size && memcmp (file->bytes, magic, size) == 0;
}

static struct cursor
file_part (const struct elf_file *file, uint64_t offset, uint64_t size)
{
  struct cursor in = cursor_over (file->bytes, file->size);
  in.big_endian = file->big_endian;
  cursor_bytes (&in, offset);
  return cursor_part (&in, size);
}

static const char *
read_identification (struct elf_file *file)
{
  if (!starts_with (file, ELFMAG))
    for (size_t i = 0; i < COUNT_OF (foreign_kinds); i++)
      if (starts_with (file, foreign_kinds[i].magic))
        return foreign_kinds[i].problem;
  if (file->size < EI_NIDENT)
    return CUT_OFF;
  unsigned class = file->bytes[EI_CLASS];
  unsigned order = file->bytes[EI_DATA];
  if ((class != ELFCLASS32 && class != ELFCLASS64)
      || (order != ELFDATA2LSB && order != ELFDATA2MSB))
    return DAMAGED;
  file->word_size = class == ELFCLASS64 ? 8 : 4;
  file->big_endian = order == ELFDATA2MSB;
  return NULL;
}

static const char *
read_file_header (struct elf_file *file, struct file_header *header)
{
  struct cursor in = file_part (file, EI_NIDENT, file->size - EI_NIDENT);
  file->type = cursor_u16 (&in);
  file->machine = cursor_u16 (&in);
  cursor_bytes (&in, 4 + file->word_size); /* Version and entry point.  */
  header->segments.offset = cursor_uint (&in, file->word_size);
  header->sections.offset = cursor_uint (&in, file->word_size);
  cursor_bytes (&in, 4 + 2); /* Flags and this header's size.  */
  header->segments.entry_size = cursor_u16 (&in);
  header->segments.count = cursor_u16 (&in);
  header->sections.entry_size = cursor_u16 (&in);
  header->sections.count = cursor_u16 (&in);
  header->names_index = cursor_u16 (&in);
  if (in.failed)
    return CUT_OFF;
  if (file->type == ET_CORE)
    return "it is a core dump; name the executable";
  return file->type >= ET_REL && file->type <= ET_DYN ? NULL : DAMAGED;
}

static struct cursor
table_entry (const struct elf_file *file, const struct header_table *table,
             uint64_t index)
{
  return file_part (file, table->offset + index * table->entry_size,
                    table->entry_size);
}

static const char *
check_table (const struct elf_file *file, const struct header_table *table,
             size_t entry_size)
{
  if (!table->count)
    return NULL;
  if (table->entry_size != entry_size)
    return DAMAGED;
  if (table->count > file->size / entry_size
      || file_part (file, table->offset, table->count * entry_size).failed)
    return CUT_OFF;
  return NULL;
}

static void
read_segment (struct elf_file *file, struct cursor in)
{
  unsigned word = file->word_size;
  struct elf_segment *segment = VECTOR_ADD (&file->segments);
  segment->type = cursor_u32 (&in);
  if (word == 8)
    segment->flags = cursor_u32 (&in);
  uint64_t offset = cursor_uint (&in, word);
  segment->address = cursor_uint (&in, word);
  cursor_bytes (&in, word); /* The physical address.  */
  segment->contents = file_part (file, offset, cursor_uint (&in, word));
  segment->memory_size = cursor_uint (&in, word);
  if (word == 4)
    segment->flags = cursor_u32 (&in);
  segment->alignment = cursor_uint (&in, word);
}

static const char *
read_segments (struct elf_file *file, const struct header_table *table)
{
  if (table->count > MAX_SEGMENTS)
    return DAMAGED;
  const char *problem = check_table (
      file, table,
      file->word_size == 8 ? sizeof (Elf64_Phdr) : sizeof (Elf32_Phdr));
  for (uint64_t i = 0; !problem && i < table->count; i++)
    read_segment (file, table_entry (file, table, i));
  return problem;
}

/* Return false if the section's bytes lie outside the file.  */
static bool
read_section (const struct elf_file *file, struct cursor in,
              struct cursor names, struct elf_section *section)
{
  unsigned word = file->word_size;
  const char *name = string_at (names, cursor_u32 (&in));
  *section = (struct elf_section){ .name = name ? name : "" };
  section->type = cursor_u32 (&in);
  section->flags = cursor_uint (&in, word);
  section->address = cursor_uint (&in, word);
  uint64_t offset = cursor_uint (&in, word);
  section->size = cursor_uint (&in, word);
  section->link = cursor_u32 (&in);
  cursor_bytes (&in, 4); /* sh_info.  */
  section->alignment = cursor_uint (&in, word);
  if (section->type == SHT_NULL || section->type == SHT_NOBITS
      || !section->size)
    return true;
  struct cursor contents = file_part (file, offset, section->size);
  section->bytes = contents.failed ? NULL : contents.at;
  return !contents.failed;
}

static const char *
read_sections (struct elf_file *file, struct file_header *header)
{
  struct header_table *table = &header->sections;
  struct cursor names = { 0 };
  struct elf_section section;
  if (!table->offset)
    return NULL;

  /* Numbers too large for the file header are in section 0.  */
  read_section (file, table_entry (file, table, 0), names, &section);
  if (!table->count)
    table->count = section.size;
  if (header->names_index == SHN_XINDEX)
    header->names_index = section.link;

  const char *problem = check_table (
      file, table,
      file->word_size == 8 ? sizeof (Elf64_Shdr) : sizeof (Elf32_Shdr));
  if (problem || !table->count)
    return problem;
  if (header->names_index >= table->count)
    return DAMAGED;
  read_section (file, table_entry (file, table, header->names_index), names,
                &section);
  names = string_table (elf_contents (file, &section));
  for (uint64_t i = 0; i < table->count; i++)
    if (!read_section (file, table_entry (file, table, i), names,
                       VECTOR_ADD (&file->sections)))
      return CUT_OFF;
  return NULL;
}

static void
find_build_id_in (struct elf_file *file, struct cursor in, uint64_t alignment)
{
  size_t padding_mask = alignment == 8 ? 7 : 3;
  const uint8_t *start = in.at;
  for (int i = 0; i < MAX_NOTES && cursor_left (&in) && !file->build_id; i++)
    {
      uint32_t name_size = cursor_u32 (&in);
      uint32_t size = cursor_u32 (&in);
      uint32_t type = cursor_u32 (&in);
      const uint8_t *name = cursor_bytes (&in, name_size);
      cursor_bytes (&in, (size_t)(start - in.at) & padding_mask);
      const uint8_t *value = cursor_bytes (&in, size);
      if (!in.failed && name && type == NT_GNU_BUILD_ID && size
          && name_size == 4 && memcmp (name, "GNU", 4) == 0)
        {
          file->build_id = value;
          file->build_id_size = size;
        }
      cursor_bytes (&in, (size_t)(start - in.at) & padding_mask);
    }
}

/* A debug file's program headers describe another file, so sections come
   first.  */
static void
find_build_id (struct elf_file *file)
{
  for (size_t i = 0; i < file->sections.count; i++)
    {
      const struct elf_section *section = &file->sections.items[i];
      if (section->type == SHT_NOTE)
        find_build_id_in (file, elf_contents (file, section),
                          section->alignment);
    }
  for (size_t i = 0; i < file->segments.count; i++)
    {
      const struct elf_segment *segment = &file->segments.items[i];
      if (segment->type == PT_NOTE)
        find_build_id_in (file, segment->contents, segment->alignment);
    }
}

static const char *
read_without_sections (struct elf_file *file)
{
  for (size_t i = 0; i < file->segments.count; i++)
    if (file->segments.items[i].type == PT_LOAD
        && file->segments.items[i].contents.failed)
      return CUT_OFF;
  file->sections.count = 0;
  infer_sections (file);
  return NULL;
}

/* Fill in FILE from its bytes.  Return NULL, or why it is unusable.  */
static const char *
read_headers (struct elf_file *file)
{
  struct file_header header;
  const char *problem = read_identification (file);
  if (!problem)
    problem = read_file_header (file, &header);
  if (!problem)
    problem = read_segments (file, &header.segments);
  if (problem)
    return problem;
  problem = read_sections (file, &header);
  if (problem ? !file->is_mapped : !file->sections.count)
    problem = read_without_sections (file);
  if (!problem)
    find_build_id (file);
  return problem;
}

static const char *
map_descriptor (struct elf_file *file, int descriptor,
                const struct stat *status)
{
  uint64_t size = status->st_size;
  if (size != (size_t)size)
    return strerror (EFBIG);
  void *bytes = mmap (NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED)
    return strerror (errno);
  file->bytes = bytes;
  file->size = size;
  file->modified_ns = modified_ns (status);
  int64_t changed[] = { status->st_ctim.tv_sec, status->st_ctim.tv_nsec };
  file->stamp = gmon_digest (status->st_size, changed, sizeof changed);
  file->is_mapped = true;
  return NULL;
}

/* Look before opening: to open a FIFO or a device can block or have
   effects.  */
static const char *
map_file (struct elf_file *file)
{
  struct stat status;
  if (stat (file->path, &status) != 0)
    return strerror (errno);
  if (S_ISDIR (status.st_mode))
    return "it is a folder (a directory), not an ELF file";
  if (!S_ISREG (status.st_mode))
    return "it is a pipe, a socket or a device, not an ELF file";
  if (!status.st_size)
    return "the file is empty";
  int descriptor = open (file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return strerror (errno);
  const char *problem = fstat (descriptor, &status) != 0
                            ? strerror (errno)
                            : map_descriptor (file, descriptor, &status);
  close (descriptor);
  return problem;
}

struct elf_file *
elf_open (const char *path, const char **problem)
{
  struct elf_file *file = elf_new (path);
  *problem = map_file (file);
  if (!*problem && file->bytes)
    *problem = read_headers (file);
  if (!*problem)
    return file;
  elf_close (file);
  return NULL;
}

struct elf_file *
elf_try (char *path)
{
  const char *problem;
  struct elf_file *file = path ? elf_open (path, &problem) : NULL;
  free (path);
  return file;
}

struct elf_file *
elf_from_image (const char *name, const void *bytes, size_t size)
{
  if (!size)
    return NULL;
  struct elf_file *file = elf_new (name);
  file->bytes = memcpy (xcalloc (size, 1), bytes, size);
  file->size = size;
  if (!read_headers (file))
    return file;
  elf_close (file);
  return NULL;
}
