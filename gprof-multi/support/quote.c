#include "gprof-multi/support/quote.h"

#include "gprof-multi/support/memory.h"

#include <ctype.h>
#include <string.h>

char *
shell_quote (const char *text)
{
  bool is_plain = *text;
  for (const char *at = text; *at; at++)
    is_plain &= isalnum ((unsigned char)*at) || strchr ("%+,-./:=@_", *at);
  if (is_plain)
    return xstrdup (text);

  char *quoted = xcalloc (strlen (text) + 1, sizeof "'\\''"), *to = quoted;
  *to++ = '\'';
  for (; *text; text++)
    if (*text == '\'')
      to = stpcpy (to, "'\\''");
    else
      *to++ = *text;
  *to = '\'';
  return quoted;
}
