#include "gprof-multi/support/printable.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

size_t
utf8_decode (const char *text, uint32_t *code)
{
  static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
  const unsigned char *bytes = (const unsigned char *)text;
  *code = bytes[0];
  if (*code < 0x80)
    return 1;
  if (*code < 0xc0 || *code >= 0xf8)
    return 0;
  size_t length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
  *code &= 0x7fU >> length;
  for (size_t i = 1; i < length; i++)
    {
      if ((bytes[i] & 0xc0) != 0x80)
        return 0;
      *code = *code << 6 | (bytes[i] & 0x3f);
    }
  bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code < least[length] || *code > 0x10ffff || is_surrogate ? 0
                                                                   : length;
}

static bool
is_control (uint32_t code)
{
  return code < ' ' || (code >= 0x7f && code < 0xa0)
         || (code >= 0x2028 && code <= 0x202e)
         || (code >= 0x2066 && code <= 0x2069);
}

size_t
plain_length (const char *text, const char *also)
{
  const char *at = text;
  uint32_t code;
  size_t length;
  while ((length = utf8_decode (at, &code)) && !is_control (code)
         && !(*also && strchr (also, *at)))
    at += length;
  return (size_t)(at - text);
}

char *
escape_into (char *buffer, const char *text, const char *also)
{
  for (char *to = buffer;;)
    {
      size_t plain = plain_length (text, also);
      to = mempcpy (to, text, plain);
      text += plain;
      *to = '\0';
      if (!*text)
        return buffer;
      to += sprintf (to, "\\x%02x", (unsigned char)*text++);
    }
}
