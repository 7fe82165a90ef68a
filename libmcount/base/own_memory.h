/* Reading this process's memory where it may not be mapped.  This may run in
   a signal handler.  What a struct own_memory has learnt is stale once the
   program has run on.  */

#ifndef LIBMCOUNT_BASE_OWN_MEMORY_H
#define LIBMCOUNT_BASE_OWN_MEMORY_H

#include "unwind/memory.h"

enum
{
  /* Divides the size of a page on every system.  */
  PROBE_SIZE = 4096,
  WINDOW_SIZE = 2048,
  PROBES_KEPT = 4
};

struct own_memory
{
  struct memory memory;
  uintptr_t probed[PROBES_KEPT];
  unsigned probe_count;
  uint8_t *window;
  uintptr_t window_address;
};

/* Without a WINDOW, the kernel vouches for each page before it is read.  For
   memory that can vanish at any moment, give WINDOW_SIZE bytes into which the
   kernel copies it; that may open a descriptor for a moment.  */
struct own_memory own_memory (uint8_t *window);

#endif
