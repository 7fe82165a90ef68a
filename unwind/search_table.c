#include "unwind/search_table.h"

struct image
{
  uintptr_t bias;
  const ElfW (Phdr) * segments;
  const ElfW (Phdr) * end;
  const uint8_t *file; /* NULL if the object is mapped here.  */
  size_t size;
};

/* The readable segment around ADDRESS; it is empty if there is none.  */
static struct eh_frame
segment_around (const struct image *image, uintptr_t address)
{
  for (const ElfW (Phdr) *it = image->segments; it < image->end; it++)
    {
      uintptr_t start = image->bias + it->p_vaddr;
      if (it->p_type == PT_LOAD && (it->p_flags & PF_R)
          && address - start < it->p_filesz
          && (!image->file
              || (it->p_offset <= image->size
                  && it->p_filesz <= image->size - it->p_offset)))
        return (struct eh_frame){ .bytes = image->file
                                               ? image->file + it->p_offset
                                               : (const uint8_t *)start,
                                  .size = it->p_filesz,
                                  .address = start,
                                  .address_size = sizeof start };
    }
  return (struct eh_frame){ 0 };
}

/* Read the head of .eh_frame_hdr, which lies in SEGMENT, and return the
   address of .eh_frame.  Linkers write the index in one encoding only.  */
static uintptr_t
read_header (struct unwind_tables *tables, const struct eh_frame *segment)
{
  struct cursor in
      = eh_frame_cursor (segment, tables->header - segment->address);
  uint8_t version = cursor_u8 (&in);
  uint8_t frames_encoding = cursor_u8 (&in);
  uint8_t count_encoding = cursor_u8 (&in);
  uint8_t index_encoding = cursor_u8 (&in);
  uintptr_t frames = eh_frame_pointer (segment, &in, frames_encoding);
  uint64_t count = eh_frame_pointer (segment, &in, count_encoding);
  if (in.failed || version != 1 || index_encoding != (EH_FROM_DATA | EH_S32)
      || count > cursor_left (&in) / sizeof *tables->index
      || (uintptr_t)in.at % _Alignof(struct unwind_index_entry))
    return 0;
  tables->index = (const struct unwind_index_entry *)in.at;
  tables->count = count;
  return frames;
}

static uintptr_t
read_entry (const struct image *image, uintptr_t header)
{
  struct eh_frame segment = segment_around (image, header);
  struct cursor in
      = eh_frame_cursor (&segment, offsetof (ElfW (Ehdr), e_entry));
  uintptr_t entry = cursor_u64 (&in);
  return entry ? image->bias + entry : 0;
}

void
unwind_tables_in_file (struct unwind_tables *tables, uintptr_t bias,
                       const ElfW (Phdr) * segments, size_t count,
                       const void *file, size_t size)
{
  struct image image = { bias, segments, segments + count, file, size };
  *tables = (struct unwind_tables){ .bias = bias };
  for (const ElfW (Phdr) *it = segments; it < image.end; it++)
    {
      uintptr_t start = bias + it->p_vaddr;
      if (it->p_type == PT_GNU_EH_FRAME)
        {
          struct eh_frame segment = segment_around (&image, start);
          tables->header = start;
          tables->frames
              = segment_around (&image, read_header (tables, &segment));
          tables->fde_base = start - tables->frames.address;
        }
      if (it->p_type == PT_LOAD && it->p_offset == 0)
        tables->entry = read_entry (&image, start);
      if (it->p_type == PT_LOAD && (it->p_flags & PF_X) && !tables->code_start)
        tables->code_start = start;
    }
}

/* Read the last FDE that starts at or before ADDRESS, or else the first.  */
static bool
find_nearest (const struct unwind_tables *tables, uintptr_t address,
              struct eh_fde *fde)
{
  const struct unwind_index_entry *entry = tables->index;
  intptr_t wanted = (intptr_t)(address - tables->header);
  if (!tables->count)
    return false;
  for (size_t left = tables->count; left > 1; left -= left / 2)
    if (entry[left / 2].start <= wanted)
      entry += left / 2;
  return eh_frame_fde_at (&tables->frames, tables->fde_base + entry->fde, fde);
}

bool
unwind_tables_find (const struct unwind_tables *tables, uintptr_t address,
                    struct eh_fde *fde)
{
  for (; tables; tables = unwind_tables_next (tables))
    if (find_nearest (tables, address, fde) && address >= fde->start
        && address < fde->end)
      return true;
  return false;
}

uintptr_t
unwind_tables_gap (const struct unwind_tables *tables, uintptr_t address)
{
  struct eh_fde fde;
  uintptr_t gap = tables->code_start;
  for (; tables; tables = unwind_tables_next (tables))
    if (find_nearest (tables, address, &fde) && fde.end <= address
        && fde.end > gap)
      gap = fde.end;
  return gap;
}

bool
unwind_extent (const struct unwind_tables *tables, uintptr_t address,
               uintptr_t *start, uintptr_t *end)
{
  struct eh_fde fde;
  if (!unwind_tables_find (tables, address, &fde))
    return false;
  *start = fde.start;
  *end = fde.end;
  return true;
}
