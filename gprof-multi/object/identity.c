#include "gprof-multi/object/identity.h"

#include "gmon/digest.h"
#include "gmon/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A profile keeps only the beginning of a very long build ID.  */
static bool
has_build_id (const struct elf_file *file,
              const struct object_identity *identity)
{
  size_t size = identity->build_id_size;
  return (file->build_id_size == size
          || (size == GMON_BUILD_ID_MAX && file->build_id_size > size))
         && memcmp (file->build_id, identity->build_id, size) == 0;
}

bool
has_identity (const struct elf_file *file,
              const struct object_identity *identity)
{
  if (identity->build_id_size)
    return has_build_id (file, identity);
  if (identity->has_stamp)
    return file->stamp == identity->digest;
  return !identity->has_digest
         || gmon_digest (0, file->bytes, file->size) == identity->digest;
}

char *
identity_text (const struct object_identity *identity)
{
  size_t size = identity->build_id_size;
  if (!size)
    return identity->has_digest || identity->has_stamp
               ? xasprintf ("%016" PRIx64, identity->digest)
               : NULL;
  char *text = xcalloc (size + 1, 2);
  for (size_t i = 0; i < size; i++)
    snprintf (text + 2 * i, 3, "%02x", identity->build_id[i]);
  return text;
}
