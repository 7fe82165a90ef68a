/* The pack: a finished extended profile, compressed.  docs/format.md specifies
   it.  The coding knows nothing of what records mean, so new ones need no
   change here.  */

#ifndef GMON_PACK_H
#define GMON_PACK_H

#include "gmon/cursor.h"

#include <stdio.h>

/* The cookie of all profiles, and a version that no other one has.  */
#define PACK_MAGIC "gmonpack"

enum
{
  PACK_MAGIC_SIZE = sizeof PACK_MAGIC - 1,
  PACK_VERSION = 1
};

/* The counterpart of cursor_uleb.  */
static inline void
put_uleb (FILE *out, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    putc_unlocked ((int)(value & 0x7f) | 0x80, out);
  putc_unlocked ((int)value, out);
}

/* Write the SIZE bytes of PROFILE, which a gmon_writer has finished.  */
void pack_encode (FILE *out, const uint8_t *profile, size_t size);

struct pack_header
{
  uint32_t version;
  uint64_t size; /* Of the profile.  */
  uint64_t digest;
};

/* Read the header from IN, which then has the rest of the pack.  False if it
   is cut off, or claims more than so many bytes can hold.  */
bool pack_read_header (struct cursor *in, struct pack_header *header);

/* Fill PROFILE, which has HEADER's size.  False if the pack is damaged.  */
bool pack_decode (struct cursor *in, const struct pack_header *header,
                  uint8_t *profile);

#endif
