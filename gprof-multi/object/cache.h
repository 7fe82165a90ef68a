/* Copies of the builds that runs have used, so that a profile keeps its names
   when its objects are rebuilt.  An entry is a whole file, named after its
   identity.  It appears by a rename, so any number of processes may share the
   cache.  Its modification time is that of the build, and its access time says
   which entry to drop first.  Failing to write is never an error.  */

#ifndef GPROF_MULTI_CACHE_H
#define GPROF_MULTI_CACHE_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/elf_file.h"

/* The folder of the entries, made if it is missing, as a new string.  NULL if
   the cache is off or cannot be made.  */
char *cache_folder (void);

/* The size of the largest file that is kept.  */
uint64_t cache_file_limit (void);

/* If entries were added, drop those unused for longest until the rest fit.  */
void cache_trim (void);

/* Keep the ELF file at PATH, if it is one and has a build ID.  */
void cache_keep_path (const char *path);

enum cache_part
{
  CACHED_OBJECT,
  CACHED_DEBUG_FILE
};

/* Keep FILE, which is known to be of the build IDENTITY.  */
void cache_keep (const struct elf_file *file,
                 const struct object_identity *identity, enum cache_part part);

/* The entry for IDENTITY, or NULL.  */
struct elf_file *cache_open (const struct object_identity *identity,
                             enum cache_part part);

/* The folder NAME among the user's caches, as a new string, or NULL.  */
char *user_cache_path (const char *name);

#endif
