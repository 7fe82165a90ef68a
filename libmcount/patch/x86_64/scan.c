#include "libmcount/patch/x86_64/scan.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"

enum
{
  STRETCH = 128,
  ENDBR64 = (int32_t)0xfa1e0ff3,
  LEA = 0x8d,
  INT3 = 0xcc,
  RSP = 4,
  LONGEST_PADDING = 200
};

static void
set_bit (uint8_t *bits, uint32_t at)
{
  bits[at / 8] |= 1 << at % 8;
}

size_t
bytes_in_segment (const struct mapped_elf *elf, uintptr_t address,
                  unsigned flags)
{
  for (size_t i = 0; i < elf->segment_count; i++)
    {
      const ElfW (Phdr) *it = &elf->segments[i];
      uintptr_t offset = address - elf->bias - it->p_vaddr;
      if (it->p_type == PT_LOAD && (it->p_flags & flags) == flags
          && offset < it->p_filesz)
        return it->p_filesz - offset;
    }
  return 0;
}

static size_t
bytes_of_code (const struct scan *scan, uintptr_t address)
{
  return bytes_in_segment (scan->elf, address, PF_R | PF_X);
}

void
pages_unmap (void *start, size_t size)
{
  if (start)
    SYSCALL (munmap, start, size);
}

/* Room is made for the worst that code can be; only pages that are used take
   memory.  A site takes at least 2 bytes of code, and a table 6.  */

static size_t
scratch_size (const struct scan *scan)
{
  size_t size = scan->code.size;
  return (size / 6 + 1) * sizeof *scan->tables
         + (scan->slot_count + size / STRETCH + 1) * sizeof (uint32_t)
         + 2 * (size / 8 + 1);
}

bool
scan_start (struct scan *scan)
{
  struct code *code = &scan->code;
  code->tables_size = scan->most_parts * sizeof *code->parts
                      + code->size / 2 * sizeof *code->sites + 1;
  code->parts = pages_map (code->tables_size);
  scan->tables = pages_map (scratch_size (scan));
  if (!code->parts || !scan->tables)
    {
      scan_end (scan);
      code_free (code);
      return false;
    }
  code->sites = (struct site *)(code->parts + scan->most_parts);
  scan->slots = (uint32_t *)(scan->tables + code->size / 6 + 1);
  scan->first_parts = scan->slots + scan->slot_count;
  scan->starts = (uint8_t *)(scan->first_parts + code->size / STRETCH + 1);
  scan->pinned = scan->starts + code->size / 8 + 1;
  return true;
}

void
scan_end (struct scan *scan)
{
  pages_unmap (scan->tables, scratch_size (scan));
}

void
code_free (struct code *code)
{
  pages_unmap (code->parts, code->tables_size);
  code->parts = NULL;
}

static size_t
endbr_size (const uint8_t *bytes, size_t size)
{
  return size >= 4 && load_int32 (bytes) == ENDBR64 ? 4 : 0;
}

uintptr_t
plt_slot (const uint8_t *entry, size_t size)
{
  size_t at = endbr_size (entry, size);
  at += at < size && entry[at] == 0xf2; /* The prefix bnd.  */
  if (at + 6 > size || entry[at] != 0xff || entry[at + 1] != 0x25)
    return 0;
  return (uintptr_t)target_before (entry + at + 6);
}

void
scan_add_part (struct scan *scan, uintptr_t start, uintptr_t end,
               bool starts_as_function)
{
  struct code *code = &scan->code;
  struct part *part = &code->parts[code->part_count];
  uintptr_t offset = start - (uintptr_t)code->text, size = end - start;
  if (code->part_count == scan->most_parts || !size
      || size > bytes_of_code (scan, start)
      || (code->part_count && offset < part_end (part - 1)))
    return;
  /* A function that only jumps through a slot has no padding of its own.  */
  bool is_plt = size % 8 == 0 && plt_slot (code->text + offset, size);
  *part = (struct part){ .start = offset,
                         .size = size,
                         .parent = NO_PART,
                         .kept = endbr_size (code->text + offset, size) };
  if (starts_as_function && !is_plt)
    part->flags = PART_IS_FUNCTION;
  code->part_count++;
}

void
scan_index_parts (struct scan *scan)
{
  const struct code *code = &scan->code;
  uint32_t part = 0;
  for (uint32_t i = 0; i <= code->size / STRETCH; i++)
    {
      while (part < code->part_count
             && part_end (&code->parts[part]) <= i * STRETCH)
        part++;
      scan->first_parts[i] = part;
    }
}

/* The part around AT, which lies in the text; or NULL.  */
static struct part *
part_at (const struct scan *scan, uint32_t at)
{
  struct part *part = scan->code.parts + scan->first_parts[at / STRETCH];
  const struct part *end = scan->code.parts + scan->code.part_count;
  while (part < end && part_end (part) <= at)
    part++;
  return part < end && part->start <= at ? part : NULL;
}

static bool
is_function_at (const struct part *part, uint64_t at)
{
  return part && part->start == at && part->flags & PART_IS_FUNCTION;
}

static uint32_t *
slot_at (const struct scan *scan, uintptr_t slot)
{
  size_t index = (slot - scan->first_slot) / sizeof slot;
  return index < scan->slot_count && slot % sizeof slot == 0
             ? &scan->slots[index]
             : NULL;
}

static uint32_t
binding_of (const struct scan *scan, uintptr_t slot)
{
  const uint32_t *binding = slot_at (scan, slot);
  return binding ? *binding : 0;
}

void
scan_bind_slot (struct scan *scan, uintptr_t slot, uintptr_t address)
{
  uintptr_t at = address - (uintptr_t)scan->code.text;
  struct part *part = at < scan->code.size ? part_at (scan, at) : NULL;
  if (slot_at (scan, slot) && is_function_at (part, at))
    *slot_at (scan, slot) = part - scan->code.parts + 1;
}

void
scan_bind_hook (struct scan *scan, uintptr_t slot)
{
  if (slot_at (scan, slot))
    *slot_at (scan, slot) = SLOT_HOOK;
}

/* The binding of the PLT entry at ADDRESS, if that is one.  */
static uint32_t
binding_behind (const struct scan *scan, uintptr_t address)
{
  return binding_of (scan, plt_slot ((const uint8_t *)address,
                                     bytes_of_code (scan, address)));
}

bool
calls_hook (const struct scan *scan, const struct x86_instruction *it,
            uint32_t end)
{
  uintptr_t next = (uintptr_t)scan->code.text + end;
  if (it->length > JUMP_SIZE + 1)
    return false;
  if (it->flow == X86_CALL)
    return binding_behind (scan, next + it->immediate) == SLOT_HOOK;
  return it->flow == X86_INDIRECT_CALL && it->is_pc_relative
         && binding_of (scan, next + it->displacement) == SLOT_HOOK;
}

void
scan_note_address (struct scan *scan, uintptr_t address, int evidence)
{
  uintptr_t at = address - (uintptr_t)scan->code.text;
  if (at >= scan->code.size)
    return;
  struct part *part = part_at (scan, at);
  if (part && part->start == at)
    part->flags |= evidence | PART_NEEDS_ENTRY;
  else
    set_bit (scan->pinned, at);
}

static void
add_site (struct scan *scan, uint32_t end, uint32_t callee,
          enum site_kind kind)
{
  scan->code.sites[scan->code.site_count++]
      = (struct site){ .end = end, .callee = callee, .kind = kind };
}

/* The kind of site that IT is if it leads to the start of another part.  */
static enum site_kind
kind_of_site (const struct x86_instruction *it)
{
  if (it->immediate_size != 4 || it->opcode == 0xc7 /* xbegin */)
    return SITE_ENTERS;
  if (it->flow == X86_CALL)
    return SITE_CALL;
  return it->flow == X86_JUMP ? SITE_JUMP : SITE_BRANCH;
}

/* IT, in the part FROM, ends at END and leads to TARGET in the text.  */
static void
note_transfer (struct scan *scan, const struct part *from,
               const struct x86_instruction *it, uint32_t end, uint32_t target)
{
  struct part *to = part_at (scan, target);
  enum site_kind kind = kind_of_site (it);
  if (is_function_at (to, target))
    {
      add_site (scan, end, to - scan->code.parts, kind);
      return;
    }
  set_bit (scan->pinned, target);
  uint32_t binding
      = binding_behind (scan, (uintptr_t)scan->code.text + target);
  if (binding == SLOT_HOOK && calls_hook (scan, it, end))
    add_site (scan, end, it->length, SITE_HOOK);
  else if (binding && binding != SLOT_HOOK && kind != SITE_ENTERS)
    add_site (scan, end, binding - 1, SITE_PLT);
  else if (to && to != from && it->flow != X86_CALL)
    add_site (scan, end, to - scan->code.parts, SITE_INTO);
}

static inline void
note_direct (struct scan *scan, struct part *part,
             const struct x86_instruction *it, uint32_t end)
{
  uint64_t target = end + it->immediate;
  uint64_t inner = target - part->start;
  if (inner >= part->size || it->flow == X86_CALL)
    {
      if (target < scan->code.size)
        note_transfer (scan, part, it, end, target);
    }
  else if (inner == 0 && kind_of_site (it) != SITE_ENTERS)
    add_site (scan, end, part - scan->code.parts, SITE_LOOP);
  else if (inner < 8 * sizeof part->inner_targets)
    part->inner_targets |= 1 << inner;
}

static void
add_table (struct scan *scan, const struct part *part, uintptr_t address,
           uint32_t entry_size)
{
  if (address % 4 == 0)
    scan->tables[scan->table_count++]
        = (struct table){ address, part ? part - scan->code.parts : NO_PART,
                          entry_size };
}

/* The addresses that IT computes.  PART may be null.  */
static inline void
note_operands (struct scan *scan, const struct part *part,
               const struct x86_instruction *it, uint32_t end)
{
  bool is_lea = it->opcode == LEA && it->map == 0;
  if (is_lea && it->is_pc_relative)
    {
      uintptr_t address = (uintptr_t)scan->code.text + end + it->displacement;
      scan_note_address (scan, address, PART_IS_PROVEN);
      add_table (scan, part, address, 4);
    }
  else if (scan->is_fixed)
    {
      if (it->immediate_size >= 4)
        scan_note_address (scan, it->immediate, PART_IS_POINTED_AT);
      if (is_lea)
        scan_note_address (scan, it->displacement, PART_IS_POINTED_AT);
      else if (it->scale == 8 && !it->has_base)
        add_table (scan, part, it->displacement, 8);
    }
}

static void
enter_from_before (struct scan *scan, struct part *part)
{
  if (scan->runs_on && part > scan->code.parts
      && part[-1].flags & PART_USES_RED_ZONE)
    part->flags |= PART_SHARES_RED_ZONE;
  if (scan->runs_on)
    part->flags |= PART_NEEDS_ENTRY;
}

/* Compilers leave out what follows a call that does not return, so a last
   call is not taken to run on; but neither is the padding after it used.  */
static bool
runs_on_after (const struct x86_instruction *it)
{
  return it->flow == X86_NEXT || it->flow == X86_BRANCH;
}

/* Returns whether the padding after PART is free.  */
static bool
scan_part (struct scan *scan, struct part *part)
{
  struct x86_instruction it;
  uint32_t at = part->start, end = part_end (part);
  size_t table_count = scan->table_count;
  bool may_use_tables = false, has_left = false;
  enter_from_before (scan, part);
  for (scan->runs_on = true; at < end;)
    {
      if (!x86_decode (scan->code.text + at, end - at, true, &it))
        {
          part->flags |= PART_IS_OBSCURE;
          scan->runs_on = true;
          return false;
        }
      set_bit (scan->starts, at);
      at += it.length;
      if (is_direct (&it))
        {
          note_direct (scan, part, &it, at);
          /* The jump through a table may lie in a cold part.  */
          may_use_tables |= it.flow == X86_BRANCH
                            && at + it.immediate - part->start >= part->size;
        }
      else
        {
          note_operands (scan, part, &it, at);
          if (it.displacement < 0 && it.rm == RSP && it.has_base)
            part->flags |= PART_USES_RED_ZONE;
          if (it.flow == X86_INDIRECT_CALL && calls_hook (scan, &it, at))
            add_site (scan, at, it.length, SITE_HOOK);
          may_use_tables |= it.flow == X86_INDIRECT_JUMP;
        }
      if (!is_nop (&it))
        {
          scan->runs_on = runs_on_after (&it);
          has_left = leaves_for_good (&it);
        }
    }
  if (!may_use_tables)
    scan->table_count = table_count;
  return has_left;
}

/* What no FDE covers may be padding, code or data.  It is never changed, but
   whatever it seems to lead to is taken to be reached.  Returns the size of
   the padding that it starts with.  */
static uint32_t
scan_gap (struct scan *scan, uint32_t start, uint32_t end)
{
  uintptr_t text = (uintptr_t)scan->code.text;
  uint32_t padding = 0;
  for (uint32_t at = start, limit = start; at < end;)
    {
      struct x86_instruction it;
      if (at >= limit)
        limit = at + lesser (bytes_of_code (scan, text + at), end - at);
      if (!x86_decode (scan->code.text + at, limit - at, true, &it))
        {
          at++;
          continue;
        }
      set_bit (scan->starts, at);
      bool is_trap = it.map == 0 && it.opcode == INT3;
      if ((is_nop (&it) || is_trap) && at == start + padding)
        padding += it.length;
      if (!is_nop (&it))
        scan->runs_on = runs_on_after (&it);
      at += it.length;
      if (is_direct (&it))
        scan_note_address (scan, text + at + it.immediate, PART_IS_POINTED_AT);
      else
        note_operands (scan, NULL, &it, at);
    }
  return padding;
}

static bool
starts_instruction (const struct scan *scan, uintptr_t address)
{
  uintptr_t at = address - (uintptr_t)scan->code.text;
  return at < scan->code.size && has_bit (scan->starts, at);
}

/* A table is taken to go on for as long as its entries lead to instructions.
 */
static void
read_table (struct scan *scan, const struct table *table)
{
  struct part *from
      = table->part == NO_PART ? NULL : &scan->code.parts[table->part];
  size_t size = bytes_in_segment (scan->elf, table->address, PF_R);
  for (size_t at = 0; at + table->entry_size <= size; at += table->entry_size)
    {
      const void *entry = (const void *)(table->address + at);
      uintptr_t target = table->entry_size == 8
                             ? load_uint64 (entry)
                             : table->address + load_int32 (entry);
      if (!starts_instruction (scan, target))
        return;
      uint32_t offset = target - (uintptr_t)scan->code.text;
      struct part *to = part_at (scan, offset);
      scan_note_address (scan, target, 0);
      if (!from || !is_function_at (to, offset))
        continue;
      if (to == from && table->entry_size == 4)
        to->flags |= PART_IS_OBSCURE;
      if (to != from && from->flags & PART_USES_RED_ZONE)
        to->flags |= PART_SHARES_RED_ZONE;
    }
}

/* An object at a fixed address has no relocations for its pointers.  */
static void
scan_words (struct scan *scan)
{
  for (size_t i = 0; i < scan->elf->segment_count; i++)
    {
      const ElfW (Phdr) *it = &scan->elf->segments[i];
      uintptr_t start = scan->elf->bias + it->p_vaddr;
      if (it->p_type != PT_LOAD || !(it->p_flags & PF_R))
        continue;
      for (uintptr_t at = round_up (start, 8); at + 8 <= start + it->p_filesz;
           at += 8)
        if (starts_instruction (scan, *(const uintptr_t *)at))
          scan_note_address (scan, *(const uintptr_t *)at, PART_IS_POINTED_AT);
    }
}

void
scan_text (struct scan *scan)
{
  struct code *code = &scan->code;
  scan_gap (scan, 0, code->part_count ? code->parts->start : code->size);
  for (uint32_t i = 0; i < code->part_count; i++)
    {
      struct part *part = &code->parts[i];
      bool is_last = i + 1 == code->part_count;
      uint32_t next = is_last ? code->size : part[1].start;
      bool has_left = scan_part (scan, part);
      uint32_t padding = scan_gap (scan, part_end (part), next);
      if (has_left)
        part->padding_end = lesser (padding, LONGEST_PADDING);
      if (!is_last)
        code->undescribed += next - part_end (part) - padding;
    }
  for (size_t i = 0; i < scan->table_count; i++)
    read_table (scan, &scan->tables[i]);
  if (scan->is_fixed)
    scan_words (scan);
}
