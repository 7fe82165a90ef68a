/* Building sentences and measuring them.  */

#ifndef GPROF_MULTI_TEXT_H
#define GPROF_MULTI_TEXT_H

#include "gprof-multi/support/memory.h"

/* Add to the end of *TEXT, which is allocated or NULL.  */
void append (char **text, const char *format, ...) PRINTF_LIKE (2);

static inline const char *
plural (size_t count)
{
  return count == 1 ? "" : "s";
}

/* How many columns of a terminal the printable TEXT takes.  */
size_t text_columns (const char *text);

/* The length of the longest start of TEXT that takes at most COLUMNS.  */
size_t text_length_within (const char *text, size_t columns);

/* Add the lines of TEXT to LINES, broken at blanks to fit COLUMNS.  A newline
   in TEXT counts as a blank.  */
void text_wrap (string_list *lines, const char *text, size_t columns);

#endif
