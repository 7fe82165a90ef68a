#include "libmcount/patch/x86_64/search.h"

enum
{
  BLOCK = 64
};

typedef char bytes __attribute__ ((vector_size (16), aligned (1)));

__attribute__ ((target ("sse2"))) void
search_pair (const uint8_t *start, size_t size, char first, char second,
             char other, void (*found) (void *context, const uint8_t *place),
             void *context)
{
  const char *text = (const char *)start;
  size_t at = 0;
  for (; at + BLOCK + 2 <= size; at += BLOCK)
    {
      bytes hits[BLOCK / sizeof (bytes)], any = { 0 };
#pragma GCC unroll 4
      for (size_t i = 0; i < BLOCK; i += sizeof (bytes))
        {
          bytes next = *(const bytes *)(text + at + i + 1);
          any |= hits[i / sizeof (bytes)]
              = (bytes)((*(const bytes *)(text + at + i) == first)
                        & ((next == second) | (next == other)));
        }
      if (!__builtin_ia32_pmovmskb128 (any))
        continue;
      uint64_t bits = 0;
#pragma GCC unroll 4
      for (size_t i = 0; i < BLOCK; i += sizeof (bytes))
        bits |= (uint64_t)__builtin_ia32_pmovmskb128 (hits[i / sizeof (bytes)])
                << i;
      for (; bits; bits &= bits - 1)
        found (context, start + at + __builtin_ctzll (bits));
    }
  for (; at + 2 < size; at++)
    if (text[at] == first && (text[at + 1] == second || text[at + 1] == other))
      found (context, start + at);
}
