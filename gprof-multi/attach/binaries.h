/* The ELF files that other processes have mapped.  All recorded processes
   share them, and share the unwinder's rules where their addresses agree.  */

#ifndef GPROF_MULTI_ATTACH_BINARIES_H
#define GPROF_MULTI_ATTACH_BINARIES_H

#include "gprof-multi/attach/procfs.h"
#include "gprof-multi/object/elf_file.h"
#include "gprof-multi/support/map.h"
#include "unwind/search_table.h"

struct binary
{
  uint64_t key[2];
  struct elf_file *file; /* NULL if it is unusable.  */
  char *path;
  char *linked_path; /* PATH under its SONAME, if that is a link to it; or
                        NULL.  */
  const ElfW (Phdr) * segments;
  size_t segment_count;
  struct gmon_object facts; /* As if it lay at its link-time addresses.  */
  /* A report would not find it at PATH: it is the vDSO, or deleted, or in
     another mount namespace.  */
  bool is_out_of_reach;
  bool is_used;     /* binary_use has been called.  */
  bool is_searched; /* classic.c has set WRITES_CLASSIC.  */
  bool writes_classic;
  size_t bytes_embedded; /* In all profiles so far.  */
  size_t users;
};

/* A binary at one address: the unwinder's handle for an object.  */
struct load
{
  struct binary *binary;
  uintptr_t bias;
  bool has_tables;
  bool has_all_tables;
  struct unwind_tables tables;
  size_t users; /* Its holders count themselves.  */
};

/* Zeroed binaries are empty.  */
struct binaries
{
  VECTOR (struct binary *) all;
  VECTOR (struct load *) loads;
  struct map by_key;
  struct map by_bias;
  size_t loads_after_sweep;
};

/* What the thread TID has at MAPPING; NULL unless it is an ELF file for this
   CPU that can be read.  */
struct load *binaries_find (struct binaries *binaries, int tid,
                            const struct mapping *mapping);

/* Once there are many, free what has no users, and return true.  Handles may
   then come to stand for other code.  */
bool binaries_sweep (struct binaries *binaries);

void binaries_free (struct binaries *binaries);

/* Complete the facts of BINARY, which may mean reading all of it.  */
void binary_use (struct binary *binary);

const struct unwind_tables *load_tables (struct load *load);

/* Add to them what takes a search through the file's sections.  */
void load_complete_tables (struct load *load);

#endif
