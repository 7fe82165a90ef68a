/* Reading memory that may not be there.  A struct memory serves one walk:
   what it has learnt is stale afterwards.  */

#ifndef UNWIND_MEMORY_H
#define UNWIND_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  /* Divides the size of a page on every system.  */
  PROBE_SIZE = 4096,
  WINDOW_SIZE = 2048,
  PROBES_KEPT = 4
};

/* Zeroed, it has the kernel vouch for each page before reading it.  */
struct memory
{
  /* A word that starts less than TRUSTED_SIZE bytes above TRUSTED needs no
     check.  */
  uintptr_t trusted;
  size_t trusted_size;
  uintptr_t probed[PROBES_KEPT];
  unsigned probe_count;
  /* For memory that can vanish at any moment: WINDOW_SIZE bytes into which
     the kernel copies it, and their address there.  Otherwise NULL.  */
  uint8_t *window;
  uintptr_t window_address;
};

/* Copy as much as can be read of SIZE bytes, and return how much that is.  */
size_t memory_copy (struct memory *memory, uintptr_t address, void *buffer,
                    size_t size);

bool memory_equals (struct memory *memory, uintptr_t address,
                    const uint8_t *bytes, size_t size);

static inline bool
memory_word (struct memory *memory, uintptr_t address, uintptr_t *word)
{
  if (address - memory->trusted >= memory->trusted_size)
    return memory_copy (memory, address, word, sizeof *word) == sizeof *word;
  __builtin_memcpy (word, (const void *)address, sizeof *word);
  return true;
}

#endif
