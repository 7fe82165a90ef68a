#include "gprof-multi/support/message.h"

#include "gprof-multi/support/printable.h"

#include <stdarg.h>
#include <stdio.h>

static void
say (const char *prefix, const char *format, va_list arguments)
{
  char text[8192], printable[ESCAPE_SIZE * sizeof text];
  vsnprintf (text, sizeof text, format, arguments);
  fprintf (stderr, "gprof-multi: %s%s\n", prefix,
           escape_into (printable, text, ""));
}

void
warning (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  say ("warning: ", format, arguments);
  va_end (arguments);
}

bool
fail (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  say ("", format, arguments);
  va_end (arguments);
  return false;
}
