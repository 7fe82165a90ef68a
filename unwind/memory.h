/* The memory of the program whose stack is walked, parts of which may be
   missing.  */

#ifndef UNWIND_MEMORY_H
#define UNWIND_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct memory
{
  /* The SIZE bytes from address START on are at hand, at BYTES.  */
  uintptr_t start;
  size_t size;
  const uint8_t *bytes;
  /* Does memory_copy's work for all other addresses; NULL if there are
     none.  */
  size_t (*read) (struct memory *, uintptr_t address, void *to, size_t size);
};

/* Copy as much as can be read of SIZE bytes, and return how much that is.  */
static inline size_t
memory_copy (struct memory *memory, uintptr_t address, void *to, size_t size)
{
  size_t offset = address - memory->start;
  size_t left = offset < memory->size ? memory->size - offset : 0;
  if (left >= size)
    {
      __builtin_memcpy (to, memory->bytes + offset, size);
      return size;
    }
  if (memory->read)
    return memory->read (memory, address, to, size);
  if (left)
    __builtin_memcpy (to, memory->bytes + offset, left);
  return left;
}

static inline bool
memory_word (struct memory *memory, uintptr_t address, uintptr_t *word)
{
  return memory_copy (memory, address, word, sizeof *word) == sizeof *word;
}

/* SIZE is at most 16.  */
static inline bool
memory_equals (struct memory *memory, uintptr_t address, const uint8_t *bytes,
               size_t size)
{
  uint8_t found[16];
  return memory_copy (memory, address, found, size) == size
         && !__builtin_memcmp (found, bytes, size);
}

#endif
