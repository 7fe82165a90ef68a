/* The input is an object in one segment: .eh_frame, with .eh_frame_hdr at the
   offset that its last two bytes give.  It serves as code and stack too.  */

#include "unwind/code.h"
#include "unwind/search_table.h"

#include <stdlib.h>

enum
{
  MAX_FUNCTIONS = 16,
  BASE = 0x1000
};

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
unwind_once (const struct eh_frame *frames, const struct eh_fde *fde,
             uintptr_t address)
{
  struct memory memory
      = { frames->address, frames->size, frames->bytes, NULL };
  struct registers registers = { 0 };
  struct row row;
  uintptr_t value;
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    register_set_value (&registers, number, frames->address + number);
  if (row_from_fde (frames, fde, address, &row)
      && row_apply (&row, frames, &memory, &registers))
    register_get (&registers, &memory, row.return_column, &value);
}

static void
read_as_section (const uint8_t *data, size_t size, unsigned address_size,
                 bool big_endian)
{
  struct eh_frame frames = { data, size, BASE, address_size, big_endian };
  struct eh_fde fde;
  uint64_t offset = 0;
  for (int count = 0;
       count < MAX_FUNCTIONS && eh_frame_next (&frames, &offset, &fde);
       count++)
    {
      if (offset > size || fde.start >= fde.end)
        abort ();
      unwind_once (&frames, &fde, fde.start);
      unwind_once (&frames, &fde, fde.end - 1);
    }
}

static void
read_as_object (const uint8_t *data, size_t size)
{
  uintptr_t header = data[size - 2] | data[size - 1] << 8;
  const ElfW (Phdr) segments[]
      = { { .p_type = PT_LOAD, .p_flags = PF_R, .p_filesz = size },
          { .p_type = PT_GNU_EH_FRAME, .p_vaddr = header } };
  struct unwind_tables tables;
  unwind_tables_in_file (&tables, BASE, segments, 2, data, size);
  for (size_t i = 0; i < tables.count && i < MAX_FUNCTIONS; i++)
    {
      uintptr_t address = tables.header + tables.index[i].start;
      uintptr_t start, end;
      if (unwind_extent (&tables, address, &start, &end)
          && (address < start || address >= end))
        abort ();
    }
}

static void
read_as_code (const uint8_t *data, size_t size)
{
  const uintptr_t start = BASE;
  struct memory code = { start, size, data, NULL };
  struct row row;
  uintptr_t target;
  uint32_t frame_size;
  code_trace (&code, start, size & 1, 256, &row);
  code_frame_size (&code, start, start + size, start + size / 2, &frame_size);
  code_follows_call (&code, start + size, &target);
  code_has_frame_setup (&code, start, start + size);
  code_is_startup (&code, start, start + size / 2);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  read_as_section (data, size, 8, false);
  read_as_section (data, size, 4, true);
  if (size >= 2)
    read_as_object (data, size);
  read_as_code (data, size);
  return 0;
}
