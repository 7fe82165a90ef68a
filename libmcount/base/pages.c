#include "libmcount/base/pages.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/lock.h"

#include <sys/mman.h>

bool are_new_pages_locked;

bool
is_address_space_limited (void)
{
  return resource_limit (RLIMIT_AS) != RLIM_INFINITY
         || resource_limit (RLIMIT_DATA) != RLIM_INFINITY;
}

static void *
map_anonymous (void *start, size_t size, int flags)
{
  long result
      = SYSCALL (mmap, start, size, PROT_READ | PROT_WRITE,
                 flags | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (result > 0 && LOAD (are_new_pages_locked))
    SYSCALL (munlock, result, size);
  return result < 0 ? NULL : (void *)result;
}

void *
pages_map (size_t size)
{
  /* MAP_STACK keeps huge pages away from memory that is used sparsely.  */
  return map_anonymous (NULL, size, MAP_STACK);
}

bool
pages_replace (void *start, size_t size)
{
  return map_anonymous (start, size, MAP_FIXED);
}

void
pages_clear (void *start, size_t size)
{
  /* The kernel declines for locked memory.  Whole words are stored because
     other threads may be reading them.  */
  if (SYSCALL (madvise, start, size, MADV_DONTNEED) < 0)
    for (size_t i = 0; i < size / sizeof (uintptr_t); i++)
      ((volatile uintptr_t *)start)[i] = 0;
}

void
pages_clear_on_fork (void *start, size_t size)
{
  SYSCALL (madvise, start, size, MADV_WIPEONFORK);
}

void *
keep_bytes (size_t size)
{
  enum
  {
    STEP = 64 << 10
  };
  static struct block
  {
    size_t size;
    size_t used;
  } * newest;

  size = round_up (size, sizeof *newest);
  struct block *block = LOAD (newest);
  size_t end = block ? ATOMIC_ADD (block->used, size) : 0;
  if (!block || end > block->size)
    {
      end = sizeof *block + size;
      if (!(block = pages_map (round_up (end, STEP))))
        return NULL;
      *block = (struct block){ round_up (end, STEP), end };
      STORE (newest, block);
    }
  return (char *)block + end - size;
}

char *
keep_string (const char *string)
{
  size_t size = strlen (string) + 1;
  char *copy = keep_bytes (size);
  return copy ? memcpy (copy, string, size) : NULL;
}
