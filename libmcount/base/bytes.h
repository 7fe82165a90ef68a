/* The four functions of <string.h> that the runtime has.  */

#ifndef LIBMCOUNT_BYTES_H
#define LIBMCOUNT_BYTES_H

#include <stddef.h>

/* The recorder in gprof-multi shares code with the runtime, and has libc.  */
#if __STDC_HOSTED__
#include <string.h>
#else
#pragma GCC visibility push(hidden)
void *memcpy (void *to, const void *from, size_t size);
void *memset (void *to, int byte, size_t size);
int memcmp (const void *one, const void *other, size_t size);
size_t strlen (const char *string);
#pragma GCC visibility pop
#endif

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])

static inline size_t
round_up (size_t size, size_t power_of_two)
{
  return (size + power_of_two - 1) & -power_of_two;
}

#endif
