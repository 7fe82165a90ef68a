/* Rebuilding an ELF file from the memory of a process that has it mapped, for
   a file that no path leads to.  The result has the unwind tables and the
   dynamic symbols, which is all that is loaded.  */

#ifndef GPROF_MULTI_ATTACH_REMOTE_IMAGE_H
#define GPROF_MULTI_ATTACH_REMOTE_IMAGE_H

#include "gprof-multi/attach/procfs.h"
#include "gprof-multi/object/elf_file.h"

/* The file that the thread TID has at MAPPING, or NULL.  */
struct elf_file *remote_image (int tid, const struct mapping *mapping);

#endif
