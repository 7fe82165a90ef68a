/* Writing the format of gzip, with the system's zlib.  */

#ifndef GPROF_MULTI_GZIP_H
#define GPROF_MULTI_GZIP_H

#include <stdbool.h>
#include <stdio.h>

/* Write SIZE BYTES to OUT.  False after a message that names the file NAME. */
bool gzip_write (FILE *out, const char *name, const void *bytes, size_t size);

#endif
