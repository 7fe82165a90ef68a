/* Copying the builds that a run meets into the reporter's cache, so that its
   profiles keep their names after a rebuild.  The launcher becomes its
   command, and never sees a plugin or what make starts; so it names the cache
   in KEEP_VARIABLE, as "LARGEST-FILE:FOLDER", and leaves the copying to the
   module.  gprof-multi/object/cache.h describes the entries.  */

#ifndef LIBMCOUNT_OBJECTS_KEPT_BUILDS_H
#define LIBMCOUNT_OBJECTS_KEPT_BUILDS_H

#include "gmon/format.h"

#include <sys/stat.h>

/* The launcher deletes the file with this after the folder's name, once it has
   trimmed the cache, and so allows LARGEST-FILE bytes more.  */
#define ADDED_BYTES_SUFFIX ".added"

/* Keep the file FD, unless it is there already.  Failure is silent.  This
   runs under the loader's lock.  */
void keep_build (const struct gmon_object *facts, int fd,
                 const struct stat *status);

/* Read the variable.  */
void kept_builds_init (void);

#endif
