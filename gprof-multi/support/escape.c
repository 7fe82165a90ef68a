#include "gprof-multi/support/escape.h"

#include "gprof-multi/support/memory.h"

#include <stdlib.h>
#include <string.h>

char *
escape_text (const char *text, const char *also)
{
  const char *rest = text + plain_length (text, also);
  return *rest ? escape_into (xcalloc (strlen (text) + 1, ESCAPE_SIZE), text,
                              also)
               : xstrdup (text);
}

void
print_escaped (FILE *out, const char *text)
{
  char *printable = escape_text (text, "");
  fputs (printable, out);
  free (printable);
}

/* Write the first character of TEXT for JSON, and return its length.  */
static size_t
print_json_escape (FILE *out, const char *text)
{
  uint32_t code;
  size_t length = utf8_decode (text, &code);
  if (!length)
    fprintf (out, "\\\\x%02x", (unsigned char)*text);
  else if (code == '"' || code == '\\')
    fprintf (out, "\\%c", *text);
  else if (code == '<' && text[1] != '/' && text[1] != '!')
    putc ('<', out);
  else
    fprintf (out, "\\u%04x", code);
  return length ? length : 1;
}

void
print_json_string (FILE *out, const char *text)
{
  if (!text)
    {
      fputs ("null", out);
      return;
    }
  putc ('"', out);
  while (*text)
    {
      size_t plain = plain_length (text, "\"\\<");
      fwrite (text, 1, plain, out);
      text += plain;
      if (*text)
        text += print_json_escape (out, text);
    }
  putc ('"', out);
}
