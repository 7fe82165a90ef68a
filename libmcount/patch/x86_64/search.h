/* Searching megabytes of an object for a pair of bytes.  */

#ifndef LIBMCOUNT_PATCH_X86_64_SEARCH_H
#define LIBMCOUNT_PATCH_X86_64_SEARCH_H

#include <stddef.h>
#include <stdint.h>

/* Call FOUND for each place among the SIZE bytes at START that has FIRST, then
   SECOND or OTHER, and at least one byte more.  This uses vector registers, so
   only the loader may lead here.  */
void search_pair (const uint8_t *start, size_t size, char first, char second,
                  char other,
                  void (*found) (void *context, const uint8_t *place),
                  void *context);

#endif
