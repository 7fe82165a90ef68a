/* Telling from a program's file that it was linked with -pg.  Unless the
   module is loaded, glibc's runtime then truncates gmon.out as the program
   exits.  */

#ifndef LIBMCOUNT_STORE_CLASSIC_RUNTIME_H
#define LIBMCOUNT_STORE_CLASSIC_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the program whose SIZE bytes are at FILE will do so.  HAS_AUDITOR
   says that ld.so would load the module; a static program has no ld.so. */
bool runs_classic_runtime (const void *file, size_t size, bool has_auditor);

#endif
