#include "gprof-multi/support/gzip.h"

#include "gprof-multi/support/memory.h"

#include <dlfcn.h>
#include <endian.h>
#include <stdint.h>
#include <stdlib.h>

/* What zlib's format has around a deflated stream.  */
enum
{
  ZLIB_HEAD = 2,
  ZLIB_TAIL = 4
};

bool
gzip_write (FILE *out, const char *name, const void *bytes, size_t size)
{
  void *zlib = dlopen ("libz.so.1", RTLD_NOW);
  if (!zlib)
    return fail ("%s: compressing needs libz.so.1; install zlib, or give a "
                 "name without .gz",
                 name);
  unsigned long (*bound) (unsigned long) = dlsym (zlib, "compressBound");
  int (*compress) (void *, unsigned long *, const void *, unsigned long)
      = dlsym (zlib, "compress");
  unsigned long (*checksum) (unsigned long, const void *, size_t)
      = dlsym (zlib, "crc32_z");

  unsigned long packed_size = bound (size);
  char *packed = xcalloc (packed_size, 1);
  bool ok = compress (packed, &packed_size, bytes, size) == 0;
  if (ok)
    {
      static const uint8_t head[] = { 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3 };
      uint32_t tail[]
          = { htole32 (checksum (0, bytes, size)), htole32 (size) };
      fwrite (head, sizeof head, 1, out);
      fwrite (packed + ZLIB_HEAD, packed_size - ZLIB_HEAD - ZLIB_TAIL, 1, out);
      fwrite (tail, sizeof tail, 1, out);
    }
  free (packed);
  return ok || fail ("%s: zlib could not compress the report", name);
}
