/* Debug sections, which may be compressed.  The system's zlib, zstd or
   liblzma is loaded when one is.  */

#ifndef GPROF_MULTI_COMPRESSION_H
#define GPROF_MULTI_COMPRESSION_H

#include "gprof-multi/object/elf_file.h"

/* The section .debug_NAME or .zdebug_NAME, or NULL.  */
struct elf_section *find_debug_section (const struct elf_file *file,
                                        const char *name);

/* The plain bytes of such a SECTION, which live as long as FILE.  There are
   none if it is NULL, or after a warning.  */
struct cursor plain_contents (struct elf_file *file,
                              struct elf_section *section);

/* Both in one step.  */
struct cursor debug_section_contents (struct elf_file *file, const char *name);

/* The small ELF file of symbols that some distributions leave in a stripped
   FILE, as its .gnu_debugdata; or NULL.  */
struct elf_file *open_embedded_symbols (struct elf_file *file);

#endif
