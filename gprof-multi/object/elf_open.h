/* Opening an ELF file and parsing its headers.  */

#ifndef GPROF_MULTI_ELF_OPEN_H
#define GPROF_MULTI_ELF_OPEN_H

#include "gprof-multi/object/elf_file.h"

/* Map PATH.  On failure, return NULL and set *PROBLEM to words that can
   follow the path and a colon.  */
struct elf_file *elf_open (const char *path, const char **problem);

/* The same, quietly, for a PATH that is a new string or NULL; it is freed.  */
struct elf_file *elf_try (char *path);

/* Read a copy of BYTES, which may end before the section headers.  */
struct elf_file *elf_from_image (const char *name, const void *bytes,
                                 size_t size);

#endif
