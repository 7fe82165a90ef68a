#include "libmcount/base/text.h"

#include "libmcount/base/bytes.h"

#include <errno.h>

struct text
text_in (char *buffer, size_t capacity)
{
  buffer[0] = 0;
  return (struct text){ .start = buffer, .capacity = capacity };
}

void
text_add_bytes (struct text *text, const char *bytes, size_t size)
{
  size_t room = text->capacity - 1 - text->length;
  if (size > room)
    {
      size = room;
      text->overflowed = true;
    }
  memcpy (text->start + text->length, bytes, size);
  text_cut (text, text->length + size);
}

void
text_add (struct text *text, const char *string)
{
  text_add_bytes (text, string, strlen (string));
}

void
text_add_number (struct text *text, uint64_t number)
{
  char digits[20];
  size_t first = sizeof digits;
  do
    digits[--first] = (char)('0' + number % 10);
  while (number /= 10);
  text_add_bytes (text, digits + first, sizeof digits - first);
}

void
text_add_hex (struct text *text, uint64_t number, int digits)
{
  while (digits-- > 0)
    text_add_bytes (text, &"0123456789abcdef"[number >> 4 * digits & 15], 1);
}

void
text_cut (struct text *text, size_t length)
{
  text->length = length;
  text->start[length] = 0;
}

const char *
after_prefix (const char *string, const char *prefix)
{
  for (; *prefix; string++, prefix++)
    if (*string != *prefix)
      return NULL;
  return string;
}

bool
same_string (const char *one, const char *other)
{
  const char *rest = after_prefix (one, other);
  return rest && !*rest;
}

bool
bytes_contain (const void *start, size_t size, const char *string)
{
  size_t length = strlen (string);
  for (const char *at = start; size >= length; at++, size--)
    if (*at == *string && !memcmp (at, string, length))
      return true;
  return false;
}

const char *
base_name (const char *path)
{
  const char *name = path;
  for (; *path; path++)
    if (*path == '/')
      name = path + 1;
  return name;
}

uint64_t
scan_number (const char **at, unsigned base)
{
  for (uint64_t number = 0;; ++*at)
    if (**at >= '0' && **at <= '9')
      number = number * base + (unsigned)(**at - '0');
    else if (base == 16 && (**at | 0x20) >= 'a' && (**at | 0x20) <= 'f')
      number = number * base + (unsigned)((**at | 0x20) - 'a' + 10);
    else
      return number;
}

const char *
error_text (long error)
{
  switch (-error)
    {
    case EACCES:
      return "Permission denied";
    case EBUSY:
      return "a running process is writing it";
    case EDQUOT:
      return "Disk quota exceeded";
    case EFBIG:
      return "the file size limit is too low";
    case EIO:
      return "Input/output error";
    case EISDIR:
      return "Is a directory";
    case ELOOP:
      return "Too many levels of symbolic links";
    case EMFILE:
    case ENFILE:
      return "Too many open files";
    case ENAMETOOLONG:
      return "File name too long";
    case ENODEV:
      return "it is not a regular file that can be mapped";
    case ENOENT:
      return "No such file or directory";
    case ENOMEM:
      return "Cannot allocate memory";
    case ENOSPC:
      return "No space left on device";
    case ENOTDIR:
      return "Not a directory";
    case EPERM:
      return "Operation not permitted";
    case EROFS:
      return "Read-only file system";
    default:
      return "the kernel refused a system call";
    }
}
