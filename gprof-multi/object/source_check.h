/* Whether a source file is still the one that was compiled.  */

#ifndef GPROF_MULTI_SOURCE_CHECK_H
#define GPROF_MULTI_SOURCE_CHECK_H

#include <stdint.h>

enum source_change
{
  SOURCE_UNCHANGED, /* As far as can be told.  */
  SOURCE_NEWER,     /* It was written after the build, perhaps unchanged.  */
  SOURCE_EDITED     /* Its checksum differs.  */
};

/* MD5 is that of a source_place, which decides if it is not NULL.  BUILT_NS is
   the time of the object's file, or 0.  */
enum source_change source_change (const char *path, const uint8_t *md5,
                                  uint64_t built_ns);

#endif
