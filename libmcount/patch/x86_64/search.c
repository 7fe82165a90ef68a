#include "libmcount/patch/x86_64/search.h"

typedef char bytes __attribute__ ((vector_size (16), aligned (1)));

__attribute__ ((target ("sse2"))) void
search_pair (const uint8_t *start, size_t size, const char pair[2],
             void (*found) (void *context, const uint8_t *place),
             void *context)
{
  const char first = pair[0], second = pair[1];
  size_t at = 0;
  for (; at + sizeof (bytes) + 2 <= size; at += sizeof (bytes))
    {
      bytes hits = (bytes)((*(const bytes *)(start + at) == first)
                           & (*(const bytes *)(start + at + 1) == second));
      for (unsigned bits = __builtin_ia32_pmovmskb128 (hits); bits;
           bits &= bits - 1)
        found (context, start + at + __builtin_ctz (bits));
    }
  for (; at + 2 < size; at++)
    if (start[at] == (uint8_t)first && start[at + 1] == (uint8_t)second)
      found (context, start + at);
}
