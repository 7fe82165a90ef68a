/* Telling one build of a file from another.  */

#ifndef GPROF_MULTI_IDENTITY_H
#define GPROF_MULTI_IDENTITY_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/elf_file.h"

bool has_identity (const struct elf_file *file,
                   const struct object_identity *identity);

/* FILE's build ID as an identity, which says nothing if it has none.  */
static inline struct object_identity
build_id_of (const struct elf_file *file)
{
  return (struct object_identity){ .build_id = file->build_id,
                                   .build_id_size = file->build_id_size };
}

/* IDENTITY in hexadecimal, as a new string; NULL if it says nothing.  */
char *identity_text (const struct object_identity *identity);

#endif
