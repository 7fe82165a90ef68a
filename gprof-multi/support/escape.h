/* Names and paths as text.  They may hold any bytes.  In all forms here, a
   byte that is no part of valid UTF-8 becomes the four characters \xNN, so
   that different names stay different.  */

#ifndef GPROF_MULTI_ESCAPE_H
#define GPROF_MULTI_ESCAPE_H

#include "gprof-multi/support/printable.h"

#include <stdio.h>

/* A printable copy of TEXT: control characters, those that break or reorder a
   line, and the ASCII characters in ALSO become \xNN too.  */
char *escape_text (const char *text, const char *also);

/* Write TEXT in its printable form.  */
void print_escaped (FILE *out, const char *text);

/* Write TEXT as a JSON string, or null for NULL.  The string is also safe in
   an HTML script element.  */
void print_json_string (FILE *out, const char *text);

#endif
