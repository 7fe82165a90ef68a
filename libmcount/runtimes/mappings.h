/* Reading /proc/PID/maps.  This may run in a signal handler.  */

#ifndef LIBMCOUNT_RUNTIMES_MAPPINGS_H
#define LIBMCOUNT_RUNTIMES_MAPPINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mapping
{
  uintptr_t start;
  uintptr_t end;
  uint64_t offset;
  uint64_t inode;
  bool is_code;
  const char *path;
};

/* Call VISIT for each mapping of a file in the list at PATH, which is read
   through the SIZE bytes of BUFFER.  Return 0, or the error of opening it.  */
long visit_mappings (const char *path, char *buffer, size_t size,
                     void (*visit) (void *, const struct mapping *),
                     void *context);

#endif
