#include "libmcount/patch/x86_64/references.h"

#include "libmcount/base/text.h"
#include "unwind/row.h"

#ifndef DT_RELR
#define DT_RELRSZ 35
#define DT_RELR 36
#endif

/* The frame holds the return address and nothing else.  */
static bool
starts_as_function (const struct eh_frame *frames, const struct eh_fde *fde)
{
  struct row row;
  if (fde->cie.is_signal_frame || !row_from_fde (frames, fde, fde->start, &row)
      || row.cfa.kind != COLUMN_IS_REGISTER || row.cfa.base != STACK_REGISTER
      || row.cfa.value != CALL_PUSHES
      || row.columns[RETURN_REGISTER].kind != COLUMN_AT_CFA)
    return false;
  for (unsigned i = 0; i < RETURN_REGISTER; i++)
    if (row.columns[i].kind == COLUMN_AT_CFA)
      return false;
  return true;
}

/* Its first operation is DW_CFA_advance_loc, or it has none.  */
static bool
starts_with_cie (struct cursor program)
{
  unsigned first = 0;
  while (!first && cursor_left (&program))
    first = cursor_u8 (&program);
  return !first || (first > 0x40 && first < 0x80);
}

/* The FDE that most functions have: without augmentation data, and with the
   same CIE as the one before.  Knowing it spares reading that CIE again.  */
struct plain_fde
{
  uint32_t length;
  uint32_t cie_distance;
  int32_t start;
  uint32_t size;
  uint8_t augmentation_size;
} __attribute__ ((packed));

/* If the FDE at OFFSET is plain, has the CIE at CIE and starts with its row,
   the size of its code.  Otherwise 0.  */
static uint32_t
plain_size (const struct eh_frame *frames, uint64_t offset, uint64_t cie)
{
  struct cursor in = eh_frame_cursor (frames, offset);
  const struct plain_fde *fde = (const void *)cursor_bytes (&in, sizeof *fde);
  if (!fde || offset + 4 - fde->cie_distance != cie || fde->augmentation_size)
    return 0;
  size_t rest = (size_t)fde->length + 4 - sizeof *fde;
  return rest <= cursor_left (&in)
                 && starts_with_cie (cursor_over (in.at, rest))
             ? fde->size
             : 0;
}

static void
add_parts (struct scan *scan, const struct unwind_tables *tables)
{
  const struct eh_frame *frames = &tables->frames;
  uint64_t plain_cie = UINT64_MAX; /* Its row is that of a function's start. */
  for (size_t i = 0; i < tables->count; i++)
    {
      uint64_t offset = tables->fde_base + tables->index[i].fde;
      uintptr_t start = tables->header + tables->index[i].start;
      uint32_t size = plain_size (frames, offset, plain_cie);
      struct eh_fde fde;
      if (size)
        scan_add_part (scan, start, start + size, true);
      else if (eh_frame_fde_at (frames, offset, &fde))
        {
          bool is_function = starts_as_function (frames, &fde);
          if (is_function && starts_with_cie (fde.program)
              && !frames->is_debug_frame && fde.cie.has_augmentation_data
              && fde.cie.pointer_encoding == (EH_FROM_HERE | EH_S32))
            plain_cie = offset + 4
                        - (uint32_t)load_int32 (frames->bytes + offset + 4);
          scan_add_part (scan, fde.start, fde.end, is_function);
        }
    }
  scan_index_parts (scan);
}

static void
add_symbols (struct scan *scan, const struct dynamic *dynamic)
{
  ElfW (Sym) * symbol, *end;
  uintptr_t bias = dynamic->elf.bias;
  dynamic_exported (dynamic, &symbol, &end);
  for (; symbol < end; symbol++)
    if (ELF64_ST_TYPE (symbol->st_info) == STT_GNU_IFUNC)
      scan_note_resolver (scan, bias + symbol->st_value);
    else if (symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS
             && ELF64_ST_TYPE (symbol->st_info) != STT_TLS)
      scan_note_address (scan, bias + symbol->st_value, PART_IS_PROVEN);
  scan_note_address (scan, bias + dynamic_value (dynamic, DT_INIT),
                     PART_IS_PROVEN);
  scan_note_address (scan, bias + dynamic_value (dynamic, DT_FINI),
                     PART_IS_PROVEN);
}

typedef void relocation_visitor (struct scan *, const struct dynamic *,
                                 const ElfW (Rela) *);

static void
visit_relocations (struct scan *scan, const struct dynamic *dynamic,
                   relocation_visitor *visit)
{
  static const long tags[][2]
      = { { DT_RELA, DT_RELASZ }, { DT_JMPREL, DT_PLTRELSZ } };
  for (int table = 0; table < 2; table++)
    {
      const ElfW (Rela) *first = dynamic_pointer (dynamic, tags[table][0]);
      size_t count = dynamic_value (dynamic, tags[table][1]) / sizeof *first;
      for (size_t i = 0; first && i < count; i++)
        visit (scan, dynamic, &first[i]);
    }
}

static bool
fills_slot (const ElfW (Rela) * relocation)
{
  return ELF64_R_TYPE (relocation->r_info) == R_X86_64_JUMP_SLOT
         || ELF64_R_TYPE (relocation->r_info) == R_X86_64_GLOB_DAT;
}

static void
widen_slots (struct scan *scan, const struct dynamic *dynamic,
             const ElfW (Rela) * relocation)
{
  uintptr_t slot = dynamic->elf.bias + relocation->r_offset;
  if (!fills_slot (relocation))
    return;
  uintptr_t end = scan->first_slot + scan->slot_count * sizeof slot;
  if (!scan->slot_count || slot < scan->first_slot)
    scan->first_slot = slot;
  if (slot >= end)
    end = slot + sizeof slot;
  scan->slot_count = (end - scan->first_slot) / sizeof slot;
}

/* A library's own mcount is not bound to a version of libc's.  */
static bool
is_hook (const struct dynamic *dynamic, const ElfW (Sym) * symbol)
{
  const char *name = dynamic->strings + symbol->st_name;
  return symbol->st_shndx == SHN_UNDEF && dynamic->versions
         && dynamic->versions[symbol - dynamic->symbols] > VER_NDX_GLOBAL
         && (same_string (name + (*name == '_'), "mcount")
             || same_string (name, "__fentry__"));
}

static void
add_relocation (struct scan *scan, const struct dynamic *dynamic,
                const ElfW (Rela) * relocation)
{
  uintptr_t bias = dynamic->elf.bias, slot = bias + relocation->r_offset;
  const ElfW (Sym) *symbol
      = &dynamic->symbols[ELF64_R_SYM (relocation->r_info)];
  uintptr_t address = bias + relocation->r_addend;
  if (ELF64_R_TYPE (relocation->r_info) == R_X86_64_IRELATIVE)
    scan_note_resolver (scan, address);
  if (symbol == dynamic->symbols)
    scan_note_address (scan, address, PART_IS_POINTED_AT);
  else if (symbol->st_shndx != SHN_UNDEF && is_function (symbol))
    scan_note_address (scan, address + symbol->st_value, PART_IS_POINTED_AT);
  if (!fills_slot (relocation))
    return;
  if (is_hook (dynamic, symbol))
    scan_bind_hook (scan, slot);
  else if (symbol->st_shndx != SHN_UNDEF
           && ELF64_ST_TYPE (symbol->st_info) == STT_FUNC)
    scan_bind_slot (scan, slot, bias + symbol->st_value);
}

/* An even entry is the address of a word to relocate.  An odd one has a bit
   for each of the 63 words that follow.  */
static void
add_packed_relocations (struct scan *scan, const struct dynamic *dynamic)
{
  const uint64_t *entries = dynamic_pointer (dynamic, DT_RELR);
  size_t count = dynamic_value (dynamic, DT_RELRSZ) / sizeof *entries;
  uintptr_t bias = dynamic->elf.bias, next = 0;
  for (size_t i = 0; entries && i < count; i++)
    {
      bool is_map = entries[i] & 1;
      if (!is_map)
        next = bias + entries[i];
      if (!next)
        return;
      for (uint64_t bits = is_map ? entries[i] >> 1 : 1; bits;
           bits &= bits - 1)
        scan_note_address (scan,
                           bias
                               + load_uint64 ((const uint64_t *)next
                                              + __builtin_ctzll (bits)),
                           PART_IS_POINTED_AT);
      next += (is_map ? 63 : 1) * sizeof next;
    }
}

bool
scan_object (struct scan *scan, const struct dynamic *dynamic,
             const struct object *object)
{
  const ElfW (Ehdr) *header = dynamic->elf.header;
  *scan = (struct scan){
    .code = { .text = (uint8_t *)object->start,
              .size = object->end - object->start },
    .elf = &dynamic->elf,
    .is_fixed = header ? header->e_type == ET_EXEC : !dynamic->elf.bias,
    .most_parts = object->tables.count,
  };
  visit_relocations (scan, dynamic, widen_slots);
  if (!scan_start (scan))
    return false;
  add_parts (scan, &object->tables);
  add_symbols (scan, dynamic);
  visit_relocations (scan, dynamic, add_relocation);
  add_packed_relocations (scan, dynamic);
  scan_text (scan);
  return true;
}
