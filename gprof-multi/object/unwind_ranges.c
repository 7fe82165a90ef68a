#include "gprof-multi/object/unwind_ranges.h"

#include "unwind/eh_frame.h"

static struct eh_frame
frame_over (const struct elf_file *file, struct cursor in, uint64_t address)
{
  return (struct eh_frame){ .bytes = in.at,
                            .size = cursor_left (&in),
                            .address = address,
                            .address_size = file->word_size,
                            .big_endian = file->big_endian };
}

span_list
read_unwind_ranges (const struct elf_file *file)
{
  span_list ranges = { 0 };
  const struct elf_section *section = elf_section_named (file, ".eh_frame");
  if (!section)
    return ranges;
  struct eh_frame frame
      = frame_over (file, elf_contents (file, section), section->address);
  struct eh_fde fde;
  for (uint64_t offset = 0; eh_frame_next (&frame, &offset, &fde);)
    spans_add (&ranges, fde.start, fde.end, 0);
  return ranges;
}

uint64_t
eh_frame_address (const struct elf_file *file,
                  const struct elf_segment *header)
{
  struct cursor in = header->contents;
  struct eh_frame frame = frame_over (file, in, header->address);
  uint8_t version = cursor_u8 (&in);
  uint8_t encoding = cursor_u8 (&in);
  cursor_bytes (&in, 2); /* The encodings of the search table.  */
  uint64_t address = eh_frame_pointer (&frame, &in, encoding);
  return version == 1 && !in.failed ? address : 0;
}
