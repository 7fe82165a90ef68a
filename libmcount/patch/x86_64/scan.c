#include "libmcount/patch/x86_64/scan.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/patch/x86_64/skim.h"

#include <sys/mman.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum
{
  STRETCH = 64,
  ENDBR64 = (int32_t)0xfa1e0ff3,
  XBEGIN = 0xc7,
  INT3 = 0xcc,
  MOST_STRAYS = 8,
  LONGEST_PADDING = 200,
  /* How much is skimmed at a time.  */
  BATCH_PARTS = 96,
  BATCH_BYTES = 32 << 10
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

void
pages_populate (void *start, size_t size)
{
  uintptr_t offset = (uintptr_t)start % PAGE;
  SYSCALL (madvise, (char *)start - offset, size + offset,
           MADV_POPULATE_WRITE);
}

/* Room is made for the worst that code can be; only pages that are used take
   memory.  A site takes at least 2 bytes of code, and a table 6.  */

static size_t
room_for_finds (const struct code *code)
{
  return code->size / 2 + 2 * BATCH_PARTS;
}

static size_t
scratch_size (const struct scan *scan)
{
  size_t size = scan->code.size;
  return (size / 6 + 1) * sizeof *scan->tables
         + room_for_finds (&scan->code) * sizeof *scan->finds
         + (scan->slot_count + size / STRETCH + 1) * sizeof (uint32_t)
         + size / 8 + 1;
}

bool
scan_start (struct scan *scan)
{
  struct code *code = &scan->code;
  skim_init ();
  code->tables_size = (scan->most_parts + 1) * sizeof *code->parts
                      + code->size / 2 * sizeof *code->sites;
  code->parts = pages_map (code->tables_size);
  scan->tables = pages_map (scratch_size (scan));
  if (!code->parts || !scan->tables)
    {
      scan_end (scan);
      code_free (code);
      return false;
    }
  code->sites = (struct site *)(code->parts + scan->most_parts + 1);
  scan->finds = (struct find *)(scan->tables + code->size / 6 + 1);
  scan->slots = (uint32_t *)(scan->finds + room_for_finds (code));
  scan->first_parts = scan->slots + scan->slot_count;
  scan->pinned = (uint8_t *)(scan->first_parts + code->size / STRETCH + 1);
  pages_populate (code->parts, scan->most_parts * sizeof *code->parts);
  pages_populate (scan->first_parts, code->size / STRETCH * sizeof (uint32_t));
  return true;
}

void
scan_end (struct scan *scan)
{
  pages_unmap (scan->tables, scratch_size (scan));
}

void
code_trim (struct code *code)
{
  size_t size = round_up (
      (char *)(code->sites + code->site_count) - (char *)code->parts, PAGE);
  if (size >= code->tables_size)
    return;
  pages_unmap ((char *)code->parts + size, code->tables_size - size);
  code->tables_size = size;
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
  /* Whatever a PLT can start with is in this range.  */
  if (code->text[offset] >= 0xf2)
    part->flags |= PART_MAY_BE_PLT;
  code->part_count++;
}

void
scan_index_parts (struct scan *scan)
{
  const struct code *code = &scan->code;
  /* One more part, past the text, ends every search.  */
  code->parts[code->part_count]
      = (struct part){ .start = code->size, .size = STRETCH };
  for (uint32_t i = 0, part = 0; part <= code->part_count; part++)
    for (; i <= code->size / STRETCH
           && i * STRETCH < part_end (&code->parts[part]);
         i++)
      scan->first_parts[i] = part;
}

/* The part around AT, which lies in the text; or NULL.  */
static inline struct part *
part_at (const struct scan *scan, uint32_t at)
{
  struct part *part = scan->code.parts + scan->first_parts[at / STRETCH];
  while (part_end (part) <= at)
    part++;
  return part->start <= at ? part : NULL;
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

/* The function that starts at ADDRESS, or NULL.  */
static struct part *
function_at (const struct scan *scan, uintptr_t address)
{
  uintptr_t at = address - (uintptr_t)scan->code.text;
  struct part *part = at < scan->code.size ? part_at (scan, at) : NULL;
  return is_function_at (part, at) ? part : NULL;
}

void
scan_bind_slot (struct scan *scan, uintptr_t slot, uintptr_t address)
{
  const struct part *part = function_at (scan, address);
  if (part && slot_at (scan, slot))
    *slot_at (scan, slot) = part - scan->code.parts + 1;
}

void
scan_note_resolver (struct scan *scan, uintptr_t address)
{
  struct part *part = function_at (scan, address);
  if (part)
    part->flags &= ~PART_IS_FUNCTION;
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

/* Note that FROM leads to the start of TO in a way that cannot be redirected.
 */
static void
note_entering (const struct scan *scan, const struct part *from,
               struct part *to)
{
  to->flags |= PART_NEEDS_ENTRY;
  to->parent = from - scan->code.parts;
}

/* A direct call or jump.  */
struct transfer
{
  uint32_t end;
  uint64_t target;
  enum site_kind kind;
  bool is_short; /* Its distance has no room for that to a stub.  */
  uint8_t length;
};

static inline void
note_function (struct scan *scan, const struct part *from, struct part *to,
               struct transfer it)
{
  static const uint16_t evidence[] = { [SITE_CALL] = PART_IS_PROVEN,
                                       [SITE_JUMP] = PART_IS_JUMPED_TO,
                                       [SITE_BRANCH] = PART_IS_BRANCHED_TO };
  if (it.is_short)
    {
      note_entering (scan, from, to);
      return;
    }
  add_site (scan, it.end, to - scan->code.parts, it.kind);
  to->flags |= evidence[it.kind];
  if (it.kind != SITE_CALL)
    to->parent = from - scan->code.parts;
}

/* IT leads to a PLT, to code without unwind data, or into the middle of TO. */
static void
note_elsewhere (struct scan *scan, struct part *from, struct part *to,
                struct transfer it)
{
  const uint8_t *target = scan->code.text + it.target;
  set_bit (scan->pinned, it.target);
  uint32_t binding = it.is_short || (to && !(to->flags & PART_MAY_BE_PLT))
                         ? 0
                         : binding_behind (scan, (uintptr_t)target);
  if (binding == SLOT_HOOK && it.kind == SITE_CALL
      && it.length <= JUMP_SIZE + 1)
    add_site (scan, it.end, it.length, SITE_HOOK);
  else if (binding && binding != SLOT_HOOK)
    add_site (scan, it.end, binding - 1, SITE_PLT);
  else if (to && to != from && it.kind != SITE_CALL
           && to->flags & PART_IS_FUNCTION)
    {
      from->flags |= PART_JUMPS_INTO_OTHER;
      from->parent = to - scan->code.parts;
    }
}

static inline void
note_transfer (struct scan *scan, struct part *part, struct transfer it)
{
  uint64_t inner = it.target - part->start;
  if (it.kind == SITE_CALL || inner >= part->size)
    {
      if (it.target >= scan->code.size)
        return;
      struct part *to = part_at (scan, it.target);
      if (is_function_at (to, it.target))
        note_function (scan, part, to, it);
      else
        note_elsewhere (scan, part, to, it);
      /* The jump through a table may lie in a cold part.  */
      scan->may_use_tables |= it.kind == SITE_BRANCH;
    }
  else if (inner == 0 && !it.is_short)
    add_site (scan, it.end, part - scan->code.parts, SITE_LOOP);
  else if (inner < INNER_TARGETS)
    part->inner_targets |= 1 << inner;
}

static void
add_table (struct scan *scan, const struct part *part, uintptr_t address,
           uint32_t entry_size)
{
  if (!part || address % 4)
    return;
  struct table table = { address, part - scan->code.parts, entry_size };
  /* An interpreter jumps through the same table from many places.  */
  if (!scan->table_count
      || memcmp (&scan->tables[scan->table_count - 1], &table, sizeof table)
             != 0)
    scan->tables[scan->table_count++] = table;
}

/* The addresses that IT computes.  PART may be null.  */
static void
note_operands (struct scan *scan, const struct part *part,
               const struct x86_instruction *it, uint32_t end)
{
  if (is_lea (it) && it->is_pc_relative)
    {
      uintptr_t address = (uintptr_t)scan->code.text + end + it->displacement;
      scan_note_address (scan, address, PART_IS_PROVEN);
      add_table (scan, part, address, 4);
    }
  else if (scan->is_fixed)
    {
      if (it->immediate_size >= 4)
        scan_note_address (scan, it->immediate, PART_IS_POINTED_AT);
      if (is_lea (it))
        scan_note_address (scan, it->displacement, PART_IS_POINTED_AT);
      else if (it->scale == 8 && !it->has_base)
        add_table (scan, part, it->displacement, 8);
    }
}

static void
note_instruction (struct scan *scan, struct part *part, uint32_t start,
                  uint32_t end)
{
  struct x86_instruction it;
  x86_decode (scan->code.text + start, end - start, true, &it);
  struct transfer transfer
      = { end, end + it.immediate,
          it.flow == X86_CALL   ? SITE_CALL
          : it.flow == X86_JUMP ? SITE_JUMP
                                : SITE_BRANCH,
          it.immediate_size != 4 || it.opcode == XBEGIN, it.length };
  if (is_direct (&it))
    note_transfer (scan, part, transfer);
  else if (calls_hook (scan, &it, end))
    add_site (scan, end, it.length, SITE_HOOK);
  else
    note_operands (scan, part, &it, end);
  scan->may_use_tables |= it.flow == X86_INDIRECT_JUMP;
}

/* Most finds are plain calls and jumps, which need no decoding.  */
static inline void
note_find (struct scan *scan, struct part *part, const struct find *find)
{
  uint32_t end = find_end (find);
  const uint8_t *next = scan->code.text + end;
  if ((find_kind (find) != FIND_CALL && find_kind (find) != FIND_JUMP)
      || next[-JUMP_SIZE] > 0xe9)
    note_instruction (scan, part, find->start, end);
  else
    note_transfer (scan, part,
                   (struct transfer){ end,
                                      (int64_t)end + load_int32 (next - 4),
                                      next[-JUMP_SIZE] == 0xe8   ? SITE_CALL
                                      : next[-JUMP_SIZE] == 0xe9 ? SITE_JUMP
                                                                 : SITE_BRANCH,
                                      false, end - find->start });
}

/* The targets lie all over the object, so their parts are fetched together. */
static void
note_finds (struct scan *scan, struct part *part, const struct find *finds,
            size_t count)
{
  for (const struct find *it = finds; it < finds + count; it++)
    if (find_end (it) - it->start >= JUMP_SIZE)
      {
        uint32_t target
            = find_end (it) + load_int32 (scan->code.text + find_end (it) - 4);
        __builtin_prefetch (
            scan->code.parts
            + scan->first_parts[lesser (target, scan->code.size) / STRETCH]);
      }
  for (const struct find *it = finds; it < finds + count; it++)
    note_find (scan, part, it);
}

/* Compilers leave out what follows a call that does not return, so a last
   call is not taken to run on; but neither is the padding after it used.  */
static bool
runs_on_after (const struct x86_instruction *it)
{
  return it->flow == X86_NEXT || it->flow == X86_BRANCH;
}

/* What looks like a call in code that does not decode may be data.  */
static void
distrust (struct scan *scan, struct part *part, uint32_t first_site)
{
  struct code *code = &scan->code;
  part->flags |= PART_IS_OBSCURE;
  for (; code->site_count > first_site; code->site_count--)
    if (code->sites[code->site_count - 1].kind != SITE_HOOK)
      note_entering (scan, part,
                     &code->parts[code->sites[code->site_count - 1].callee]);
}

/* Returns whether the padding after PART is free.  */
static bool
scan_part (struct scan *scan, struct part *part, const struct skim *skim)
{
  uint32_t first_site = scan->code.site_count;
  size_t table_count = scan->table_count;
  if (scan->runs_on)
    note_entering (scan, part - (part > scan->code.parts), part);
  scan->may_use_tables = false;
  note_finds (scan, part, skim->finds, skim->count);
  if (!scan->may_use_tables)
    scan->table_count = table_count;

  /* Most parts end with ret or jmp, which need no decoding.  */
  const uint8_t *bytes = scan->code.text + skim->last;
  struct x86_instruction last = { .flow = X86_JUMP };
  bool is_sound
      = !skim->has_failed
        && (*bytes == 0xc3 || *bytes == 0xe9
            || x86_decode (bytes, part_end (part) - skim->last, true, &last));
  if (!is_sound)
    distrust (scan, part, first_site);
  scan->runs_on = !is_sound || runs_on_after (&last);
  return is_sound && leaves_for_good (&last);
}

/* An object at a fixed address has no relocations for its pointers.  */
static void
scan_words (struct scan *scan, uintptr_t start, uintptr_t end)
{
  uintptr_t text = (uintptr_t)scan->code.text, size = scan->code.size;
  if (!scan->is_fixed)
    return;
#pragma GCC unroll 4
  for (uintptr_t at = round_up (start, 8); at < (end & -8); at += 8)
    if (*(const uintptr_t *)at - text < size)
      scan_note_address (scan, *(const uintptr_t *)at, PART_IS_POINTED_AT);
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
        {
          limit = at + lesser (bytes_of_code (scan, text + at), end - at);
          scan_words (scan, text + at, text + limit);
        }
      if (!x86_decode (scan->code.text + at, limit - at, true, &it))
        {
          at++;
          continue;
        }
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

/* Nothing says where a table ends.  It is taken to go on until it leaves the
   text, or until several entries in a row stray from its part.  */
static void
read_table (struct scan *scan, const struct table *table)
{
  struct part *from = &scan->code.parts[table->part];
  size_t size = bytes_in_segment (scan->elf, table->address, PF_R);
  uintptr_t before = 0;
  for (size_t at = 0, strays = 0;
       at + table->entry_size <= size && strays < MOST_STRAYS;
       at += table->entry_size)
    {
      const void *entry = (const void *)(table->address + at);
      uintptr_t target = table->entry_size == 8
                             ? load_uint64 (entry)
                             : table->address + load_int32 (entry);
      uintptr_t offset = target - (uintptr_t)scan->code.text;
      if (offset >= scan->code.size || target == table->address)
        return;
      struct part *to = part_at (scan, offset);
      strays = to == from ? 0 : strays + (target != before);
      before = target;
      if (!is_function_at (to, offset))
        set_bit (scan->pinned, offset);
      else if (to == from && table->entry_size == 4)
        to->flags |= PART_IS_OBSCURE;
      else
        note_entering (scan, from, to);
    }
}

/* Scan some parts from FIRST on, and return the one after them.  */
static struct part *
scan_batch (struct scan *scan, struct part *first)
{
  struct code *code = &scan->code;
  const struct part *end = code->parts + code->part_count;
  struct skim skims[BATCH_PARTS], *skim = skims;
  struct find *finds = scan->finds;
  struct part *part = first;
  for (; part < end && skim < skims + BATCH_PARTS
         && part->start - first->start < BATCH_BYTES;
       finds += most_finds (part++))
    *skim++ = (struct skim){
      .part = part,
      .readable = part->start
                  + bytes_of_code (scan, (uintptr_t)code->text + part->start),
      .finds = finds
    };
  skim_parts (code->text, scan->is_fixed ? code->size : 0, skims,
              skim - skims);

  for (struct part *it = first; it < part; it++)
    {
      bool has_left = scan_part (scan, it, &skims[it - first]);
      uint32_t padding = scan_gap (scan, part_end (it), it[1].start);
      if (has_left)
        it->padding_end = lesser (padding, LONGEST_PADDING);
      if (it + 1 < end)
        code->undescribed += it[1].start - part_end (it) - padding;
    }
  return part;
}

void
scan_text (struct scan *scan)
{
  struct code *code = &scan->code;
  scan_gap (scan, 0, code->parts->start);
  /* Few objects have fewer sites than this.  */
  pages_populate (code->sites, code->size / 128 * sizeof *code->sites);
  for (struct part *part = code->parts; part < code->parts + code->part_count;)
    part = scan_batch (scan, part);
  for (size_t i = 0; i < scan->table_count; i++)
    read_table (scan, &scan->tables[i]);
  for (size_t i = 0; i < scan->elf->segment_count; i++)
    {
      const ElfW (Phdr) *it = &scan->elf->segments[i];
      uintptr_t start = scan->elf->bias + it->p_vaddr;
      if (it->p_type == PT_LOAD && (it->p_flags & (PF_R | PF_X)) == PF_R)
        scan_words (scan, start, start + it->p_filesz);
    }
}
