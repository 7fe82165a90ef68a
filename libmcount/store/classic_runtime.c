#include "libmcount/store/classic_runtime.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/text.h"

#include <link.h>

static const ElfW (Phdr) * segments_of (const ElfW (Ehdr) * header)
{
  return (const void *)((const char *)header + header->e_phoff);
}

static const ElfW (Phdr)
    * first_segment (const ElfW (Ehdr) * header, uint32_t type)
{
  for (size_t i = 0; i < header->e_phnum; i++)
    if (segments_of (header)[i].p_type == type)
      return &segments_of (header)[i];
  return NULL;
}

static const ElfW (Phdr) * last_loaded_segment (const ElfW (Ehdr) * header)
{
  const ElfW (Phdr) *last = NULL;
  for (size_t i = 0; i < header->e_phnum; i++)
    if (segments_of (header)[i].p_type == PT_LOAD)
      last = &segments_of (header)[i];
  return last;
}

/* The sign is the name of the function that writes the file.  */
static bool
has_sign (const char *file, size_t size, const ElfW (Phdr) * segment)
{
  return segment->p_type == PT_LOAD && segment->p_offset <= size
         && segment->p_filesz <= size - segment->p_offset
         && bytes_contain (file + segment->p_offset, segment->p_filesz,
                           "_mcleanup");
}

bool
runs_classic_runtime (const void *file, size_t size, bool has_auditor)
{
  const ElfW (Ehdr) *header = file;
  if (size < sizeof *header || memcmp (header, ELFMAG, SELFMAG) != 0
      || header->e_phoff > size
      || header->e_phnum > (size - header->e_phoff) / sizeof (ElfW (Phdr)))
    return false;
  const ElfW (Phdr) *first = first_segment (header, PT_LOAD);
  /* The names that a dynamic program imports lie in its first segment, or in
     a last one that a tool such as patchelf has added.  */
  if (first && first_segment (header, PT_INTERP))
    return !has_auditor
           && (has_sign (file, size, first)
               || has_sign (file, size, last_loaded_segment (header)));
  /* A static one has the name in a message, which is as read-only as its
     headers.  One without TLS has no glibc, and so Go's need no search.  */
  if (first && first_segment (header, PT_TLS))
    for (const ElfW (Phdr) *it = first;
         it < segments_of (header) + header->e_phnum; it++)
      if (it->p_flags == first->p_flags && has_sign (file, size, it))
        return true;
  return false;
}
