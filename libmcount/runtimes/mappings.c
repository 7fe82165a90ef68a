#include "libmcount/runtimes/mappings.h"

#include "libmcount/base/kernel.h"
#include "libmcount/base/text.h"

#include <fcntl.h>

static const char *
next_field (const char *at)
{
  while (*at && *at != ' ')
    at++;
  while (*at == ' ')
    at++;
  return at;
}

/* START-END PERMISSIONS OFFSET DEVICE INODE PATH.  */
static struct mapping
read_mapping (const char *at)
{
  struct mapping mapping = { .start = scan_number (&at, 16) };
  at += *at == '-';
  mapping.end = scan_number (&at, 16);
  at = next_field (at);
  mapping.is_code = at[0] && at[1] && at[2] == 'x';
  at = next_field (at);
  mapping.offset = scan_number (&at, 16);
  at = next_field (next_field (at));
  mapping.inode = scan_number (&at, 10);
  mapping.path = next_field (at);
  return mapping;
}

long
visit_mappings (const char *path, char *buffer, size_t size,
                void (*visit) (void *, const struct mapping *), void *context)
{
  long fd = SYSCALL (openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return fd;
  for (long end, kept = 0;
       (end = SYSCALL (read, fd, buffer + kept, size - kept)) > 0;)
    {
      long start = 0;
      end += kept;
      for (long at = 0; at < end; at++)
        if (buffer[at] == '\n')
          {
            buffer[at] = 0;
            struct mapping mapping = read_mapping (buffer + start);
            if (*mapping.path == '/')
              visit (context, &mapping);
            start = at + 1;
          }
      for (kept = 0; start < end;)
        buffer[kept++] = buffer[start++];
    }
  SYSCALL (close, fd);
  return 0;
}
