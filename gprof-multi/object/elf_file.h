/* An ELF file of any class and byte order, as a list of sections.  Every
   section's bytes are known to lie inside the file.  */

#ifndef GPROF_MULTI_ELF_FILE_H
#define GPROF_MULTI_ELF_FILE_H

#include "gmon/cursor.h"
#include "gprof-multi/support/memory.h"

#include <elf.h>
#include <sys/stat.h>

struct elf_section
{
  const char *name;
  uint32_t type;
  uint32_t link;
  uint64_t flags;
  uint64_t address;
  uint64_t size;
  uint64_t alignment;
  const uint8_t *bytes; /* NULL if the file does not hold them.  */
  bool was_unpacked;    /* The rest belongs to compression.c.  */
  uint8_t *unpacked;
  size_t unpacked_size;
};

struct elf_segment
{
  uint32_t type;
  uint32_t flags;
  uint64_t address;
  uint64_t memory_size;
  uint64_t alignment;
  struct cursor contents; /* Empty if the file does not hold them.  */
};

struct elf_file
{
  char *path;
  char *copy_of; /* For an entry of the cache, the path that ran, or NULL.  */
  uint8_t *bytes;
  size_t size;
  uint64_t modified_ns;
  uint64_t stamp; /* See GMON_OBJECT_STAMP.  */
  bool is_mapped;
  bool big_endian;
  bool sections_are_inferred; /* Their numbers then mean nothing.  */
  bool has_warned;
  unsigned word_size;
  unsigned type;
  unsigned machine;
  VECTOR (struct elf_section) sections;
  VECTOR (struct elf_segment) segments;
  const uint8_t *build_id;
  size_t build_id_size;
};

/* A file without bytes, sections or segments.  */
struct elf_file *elf_new (const char *path);
void elf_close (struct elf_file *file);

/* Say that part of FILE is unusable, unless that has been said.  */
void elf_warn (struct elf_file *file, const char *format, ...) PRINTF_LIKE (2);

/* The first such section whose bytes are in the file, or NULL.  */
struct elf_section *elf_section_named (const struct elf_file *file,
                                       const char *name);
struct elf_section *elf_section_of_type (const struct elf_file *file,
                                         uint32_t type);

/* The section numbered INDEX, or NULL.  */
struct elf_section *elf_section_at (const struct elf_file *file,
                                    uint64_t index);

/* The section whose bytes are loaded at ADDRESS, or NULL.  */
struct elf_section *elf_section_holding (const struct elf_file *file,
                                         uint64_t address);

/* The bytes of SECTION as stored; none if it is NULL.  */
struct cursor elf_contents (const struct elf_file *file,
                            const struct elf_section *section);

/* The bytes from ADDRESS to the end of its segment.  */
struct cursor elf_loaded_at (const struct elf_file *file, uint64_t address);

static inline uint64_t
modified_ns (const struct stat *status)
{
  return status->st_mtim.tv_sec * UINT64_C (1000000000)
         + status->st_mtim.tv_nsec;
}

/* IN, from OFFSET on.  */
static inline struct cursor
cursor_from (struct cursor in, uint64_t offset)
{
  cursor_bytes (&in, offset);
  return in;
}

/* STRINGS, less any bytes after the last terminator.  */
struct cursor string_table (struct cursor strings);

/* The string at OFFSET of what string_table returned, or NULL.  */
static inline const char *
string_at (struct cursor table, uint64_t offset)
{
  return offset < cursor_left (&table) ? (const char *)table.at + offset
                                       : NULL;
}

#endif
