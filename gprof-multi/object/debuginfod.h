/* Files by build ID from debuginfod: its cache, and the servers that
   DEBUGINFOD_URLS names, through the system's libdebuginfod.  */

#ifndef GPROF_MULTI_DEBUGINFOD_H
#define GPROF_MULTI_DEBUGINFOD_H

#include "gprof-multi/object/code.h"

/* KIND is "debuginfo" or "executable".  Both functions return a new string, or
   NULL.  */

/* Where the client's cache would have the file.  */
char *debuginfod_cache_path (const struct object_identity *identity,
                             const char *kind);

/* Download the file, which belongs to the object NAME, and return its path. */
char *debuginfod_download (const struct object_identity *identity,
                           const char *kind, const char *name);

#endif
