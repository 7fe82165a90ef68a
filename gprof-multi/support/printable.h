/* Which bytes of a text are safe to print.  Nothing here allocates, so
   messages can use it.  */

#ifndef GPROF_MULTI_PRINTABLE_H
#define GPROF_MULTI_PRINTABLE_H

#include <stddef.h>
#include <stdint.h>

enum
{
  ESCAPE_SIZE = 4 /* The most that one byte becomes.  */
};

/* The length of the character at TEXT, or 0 if it is not valid UTF-8.  */
size_t utf8_decode (const char *text, uint32_t *code);

/* The length of the start of TEXT that has no invalid byte, no control
   character, none that breaks or reorders a line, and none of ALSO.  */
size_t plain_length (const char *text, const char *also);

/* Copy TEXT to BUFFER with each such byte as \xNN, and return BUFFER.  */
char *escape_into (char *buffer, const char *text, const char *also);

#endif
