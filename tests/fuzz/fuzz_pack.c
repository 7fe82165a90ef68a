/* The coding of a pack.  The input is a file.  What is in a pack, its answers
   too, is left to fuzz_profile.c: a changed pack fails its digest.  */

#include "gmon/pack.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct cursor in = cursor_over (data, size);
  struct pack_header header;
  if (!pack_read_header (&in, &header))
    return 0;
  uint8_t *profile = malloc (header.size);
  pack_decode (&in, &header, profile);
  free (profile);
  return 0;
}
