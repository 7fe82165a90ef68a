#include "gprof-multi/support/text.h"

#include "gprof-multi/support/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void
append (char **text, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  size_t size = (size_t)vsnprintf (NULL, 0, format, arguments) + 1;
  va_end (arguments);
  size_t length = *text ? strlen (*text) : 0;
  *text = xreallocarray (*text, length + size, 1);
  va_start (arguments, format);
  vsnprintf (*text + length, size, format, arguments);
  va_end (arguments);
}

/* wcwidth would need a UTF-8 locale.  Taking all that follows the symbols for
   wide, as most of it is, can only make a line too short.  */
static size_t
columns_of (uint32_t code)
{
  return code >= 0x2e80 || (code >= 0x1100 && code < 0x1160) ? 2 : 1;
}

/* Step through TEXT for at most *COLUMNS, which are used up.  */
static size_t
advance (const char *text, size_t *columns)
{
  const char *at = text;
  while (*at)
    {
      uint32_t code;
      size_t length = utf8_decode (at, &code);
      size_t width = length ? columns_of (code) : 1;
      if (width > *columns)
        break;
      *columns -= width;
      at += length ? length : 1;
    }
  return (size_t)(at - text);
}

size_t
text_columns (const char *text)
{
  size_t left = SIZE_MAX;
  advance (text, &left);
  return SIZE_MAX - left;
}

size_t
text_length_within (const char *text, size_t columns)
{
  return advance (text, &columns);
}

void
text_wrap (string_list *lines, const char *text, size_t columns)
{
  while (*text)
    {
      size_t fitting = text_length_within (text, columns < 2 ? 2 : columns);
      size_t length = fitting;
      while (length && !strchr (" \n", text[length]))
        length--;
      length = length ? length : fitting;
      char *line = xasprintf ("%.*s", (int)length, text);
      for (char *at = line; (at = strchr (at, '\n'));)
        *at = ' ';
      *VECTOR_ADD (lines) = line;
      text += length + strspn (text + length, " \n");
    }
}
