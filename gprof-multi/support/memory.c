#include "gprof-multi/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *
checked (void *memory)
{
  if (!memory)
    {
      fputs ("gprof-multi: out of memory\n", stderr);
      exit (EXIT_BAD_INPUT);
    }
  return memory;
}

void *
xcalloc (size_t count, size_t size)
{
  return checked (calloc (count ? count : 1, size));
}

void *
xreallocarray (void *old, size_t count, size_t size)
{
  return checked (reallocarray (old, count ? count : 1, size));
}

char *
xstrdup (const char *string)
{
  return checked (strdup (string));
}

char *
xasprintf (const char *format, ...)
{
  char *string;
  va_list arguments;
  va_start (arguments, format);
  int length = vasprintf (&string, format, arguments);
  va_end (arguments);
  return checked (length < 0 ? NULL : string);
}

FILE *
buffer_open (struct buffer *buffer)
{
  buffer->stream = checked (open_memstream (&buffer->bytes, &buffer->size));
  return buffer->stream;
}

void
buffer_close (struct buffer *buffer)
{
  checked (fclose (buffer->stream) ? NULL : buffer->bytes);
}

void *
vector_extend (void *items, size_t count, size_t *capacity, size_t size)
{
  if (count == *capacity)
    {
      *capacity = count ? 2 * count : 8;
      items = xreallocarray (items, *capacity, size);
    }
  memset ((char *)items + count * size, 0, size);
  return items;
}

void
string_list_free (string_list *list)
{
  for (size_t i = 0; i < list->count; i++)
    free (list->items[i]);
  free (list->items);
  *list = (string_list){ 0 };
}
