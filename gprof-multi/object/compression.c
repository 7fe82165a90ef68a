#include "gprof-multi/object/compression.h"

#include "gprof-multi/object/elf_open.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OUTCOME "so it has no source lines"

enum
{
  METHOD_ZLIB = 1,
  METHOD_ZSTD = 2,
  /* No deflated stream grows by more, and no real DWARF comes near it.  */
  MAX_GROWTH = 1032,
  XZ_OUT_OF_ROOM = 10, /* LZMA_BUF_ERROR.  */
  XZ_MAX_MEMORY = 256 << 20
};

#define MAX_PLAIN_SIZE UINT32_MAX

/* Call the library's function ENTRY; true if it filled OUT exactly.  */
typedef bool unpacker (void *entry, uint8_t *out, size_t size,
                       struct cursor in);

static bool
unpack_zlib (void *entry, uint8_t *out, size_t size, struct cursor in)
{
  int (*uncompress) (uint8_t *, unsigned long *, const uint8_t *,
                     unsigned long)
      = entry;
  unsigned long made = size;
  return uncompress (out, &made, in.at, cursor_left (&in)) == 0
         && made == size;
}

static bool
unpack_zstd (void *entry, uint8_t *out, size_t size, struct cursor in)
{
  size_t (*decompress) (void *, size_t, const void *, size_t) = entry;
  return decompress (out, size, in.at, cursor_left (&in)) == size;
}

static const struct method
{
  const char *library;
  const char *entry;
  unpacker *unpack;
} methods[] = {
  [METHOD_ZLIB] = { "libz.so.1", "uncompress", unpack_zlib },
  [METHOD_ZSTD] = { "libzstd.so.1", "ZSTD_decompress", unpack_zstd },
};

/* Step over the header, set *SIZE, and return the method or NULL.  */
static const struct method *
read_header (const struct elf_file *file, const struct elf_section *section,
             struct cursor *in, uint64_t *size)
{
  if (!(section->flags & SHF_COMPRESSED))
    {
      const uint8_t *magic = cursor_bytes (in, 4);
      in->big_endian = true;
      *size = cursor_u64 (in);
      return magic && memcmp (magic, "ZLIB", 4) == 0 ? &methods[METHOD_ZLIB]
                                                     : NULL;
    }
  uint32_t method = cursor_u32 (in);
  cursor_bytes (in, file->word_size - 4);
  *size = cursor_uint (in, file->word_size);
  cursor_bytes (in, file->word_size); /* The alignment.  */
  return method && method < COUNT_OF (methods) ? &methods[method] : NULL;
}

static void
run_method (struct elf_file *file, struct elf_section *section,
            const struct method *method, struct cursor in, size_t size)
{
  void *library = dlopen (method->library, RTLD_LAZY);
  void *entry = library ? dlsym (library, method->entry) : NULL;
  section->unpacked = entry ? malloc (size) : NULL;
  if (!entry)
    elf_warn (file, "its DWARF is compressed, " OUTCOME "; install %s",
              method->library);
  else if (!section->unpacked)
    elf_warn (file, "there is no memory to unpack %s, " OUTCOME,
              section->name);
  else if (!method->unpack (entry, section->unpacked, size, in))
    elf_warn (file, "the compressed section %s is damaged, " OUTCOME,
              section->name);
  else
    section->unpacked_size = size;
  if (library)
    dlclose (library);
}

static void
unpack (struct elf_file *file, struct elf_section *section)
{
  uint64_t size;
  struct cursor in = elf_contents (file, section);
  const struct method *method = read_header (file, section, &in, &size);
  if (!method)
    elf_warn (file, "%s is damaged or compressed in an unknown way, " OUTCOME,
              section->name);
  else if (size / MAX_GROWTH > cursor_left (&in) || size > MAX_PLAIN_SIZE)
    elf_warn (file, "%s is damaged or too large to unpack, " OUTCOME,
              section->name);
  else if (size)
    run_method (file, section, method, in, size);
  section->was_unpacked = true;
}

struct elf_section *
find_debug_section (const struct elf_file *file, const char *name)
{
  char full_name[32];
  snprintf (full_name, sizeof full_name, ".debug_%s", name);
  struct elf_section *section = elf_section_named (file, full_name);
  snprintf (full_name, sizeof full_name, ".zdebug_%s", name);
  return section ? section : elf_section_named (file, full_name);
}

struct cursor
plain_contents (struct elf_file *file, struct elf_section *section)
{
  if (!section
      || !(section->flags & SHF_COMPRESSED || section->name[1] == 'z'))
    return elf_contents (file, section);
  if (!section->was_unpacked)
    unpack (file, section);
  struct cursor in = cursor_over (section->unpacked, section->unpacked_size);
  in.big_endian = file->big_endian;
  return in;
}

struct cursor
debug_section_contents (struct elf_file *file, const char *name)
{
  return plain_contents (file, find_debug_section (file, name));
}

typedef int xz_decoder (uint64_t *memory_limit, uint32_t flags,
                        const void *allocator, const uint8_t *in,
                        size_t *in_used, size_t in_size, uint8_t *out,
                        size_t *out_used, size_t out_size);

/* The plain size is not stated up front, so the room grows until it fits.  */
static struct elf_file *
unpack_image (const char *name, xz_decoder *decode, struct cursor in)
{
  struct elf_file *image = NULL;
  int result = XZ_OUT_OF_ROOM;
  for (size_t growth = 8; result == XZ_OUT_OF_ROOM && growth <= MAX_GROWTH;
       growth *= 4)
    {
      uint64_t memory_limit = XZ_MAX_MEMORY;
      size_t room = growth * cursor_left (&in), used = 0, size = 0;
      uint8_t *plain = malloc (room);
      if (!plain)
        break;
      result = decode (&memory_limit, 0, NULL, in.at, &used, cursor_left (&in),
                       plain, &size, room);
      if (!result)
        image = elf_from_image (name, plain, size);
      free (plain);
    }
  return image;
}

struct elf_file *
open_embedded_symbols (struct elf_file *file)
{
  struct cursor in
      = elf_contents (file, elf_section_named (file, ".gnu_debugdata"));
  if (!cursor_left (&in))
    return NULL;
  void *library = dlopen ("liblzma.so.5", RTLD_LAZY);
  xz_decoder *decode
      = library ? dlsym (library, "lzma_stream_buffer_decode") : NULL;
  struct elf_file *image
      = decode ? unpack_image (file->path, decode, in) : NULL;
  if (!image)
    elf_warn (file, "the names in its .gnu_debugdata are left out; %s",
              decode ? "that section is damaged" : "install liblzma.so.5");
  if (library)
    dlclose (library);
  return image;
}
