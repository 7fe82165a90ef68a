/* Finding one build of an object, and the debug files that belong to it.  A
   name only suggests where to look: a file is taken by its build ID, its
   digest or its checksum.  */

#ifndef GPROF_MULTI_SEARCH_H
#define GPROF_MULTI_SEARCH_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/elf_file.h"

/* The build IDENTITY of the file that was at PATH, or failing that its debug
   file, or NULL.  The cache keeps what is found.  */
struct elf_file *find_build (const char *path,
                             const struct object_identity *identity,
                             const struct search_path *search);

/* Say why find_build found nothing, and what to do.  */
void warn_of_lost_build (const char *path, const struct search_path *search);

/* The file that has the symbols or the DWARF that FILE lacks, or NULL.  FILE
   was at PATH when it ran.  */
struct elf_file *find_debug_file (struct elf_file *file, const char *path,
                                  const struct search_path *search);

/* The file to which dwz has moved part of FILE's DWARF, or NULL.  */
struct elf_file *find_shared_debug_file (struct elf_file *file,
                                         const struct search_path *search);

/* Say that the file NAME, which holds part of FILE's DWARF, is lost.  */
void warn_of_missing_part (struct elf_file *file, const char *name);

bool has_dwarf (const struct elf_file *file);

/* An image comes from a profile and is in no folder, so the files that it
   names are not looked for.  */
static inline bool
may_follow_links (const struct elf_file *file)
{
  return file->is_mapped;
}

#endif
