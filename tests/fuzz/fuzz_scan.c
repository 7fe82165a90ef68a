/* The input is an object in one segment, which is scanned, planned and patched
   as GMON_COUNT does.  It starts with a byte of options and a list of pairs of
   bytes, which stands for its unwind data, symbols and relocations.  */

#ifdef __x86_64__

/* The runtime is not in the library that fuzzers are linked with.  */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "libmcount/patch/x86_64/emit.c"
#include "libmcount/patch/x86_64/plan.c"
#include "libmcount/patch/x86_64/scan.c"
#include "libmcount/patch/x86_64/skim.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>

enum
{
  IS_FIXED = 1,
  MAY_MOVE_CALLS = 2,
  MOST_TEXT = 1 << 14,
  MARGIN = 4096,
  ROOM = 1 << 20,
  /* Code at a fixed address lies low.  */
  PLACE = 0x10000000
};

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

void *
pages_map (size_t size)
{
  return mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
               -1, 0);
}

static void
require (bool holds)
{
  if (!holds)
    abort ();
}

/* A pair is a part's size, then its flags and the gap before it.  */
static void
describe (struct scan *scan, const uint8_t *pairs, size_t count)
{
  uintptr_t text = (uintptr_t)scan->code.text, at = text;
  for (const uint8_t *pair = pairs; pair < pairs + 2 * count; pair += 2)
    {
      at += pair[1] & 15;
      scan_add_part (scan, at, at + pair[0], !(pair[1] & 0x10));
      at += pair[0];
    }
  scan_index_parts (scan);
  for (size_t i = 0; i < scan->code.part_count; i++)
    {
      uintptr_t start = text + scan->code.parts[i].start;
      uintptr_t slot = scan->first_slot + i * sizeof slot;
      switch (pairs[2 * i + 1] >> 5)
        {
        case 1:
          scan_note_address (scan, start, PART_IS_PROVEN);
          break;
        case 2:
          scan_note_address (scan, start + i % 8, PART_IS_POINTED_AT);
          break;
        case 3:
          scan_bind_slot (scan, slot, start);
          break;
        case 4:
          scan_bind_hook (scan, slot);
          break;
        case 5:
          scan_note_resolver (scan, start);
        }
    }
}

/* A slow walk over PART must find no jump from it to a byte that has been
   overwritten, unless that jump has been moved too; and no call of a counted
   function that passes no stub.  */
static void
check_jumps (const struct scan *scan, const uint8_t *before,
             const struct part *from)
{
  const struct code *code = &scan->code;
  struct x86_instruction it;
  for (uint32_t at = from->start;
       x86_decode (before + at, part_end (from) - at, true, &it);)
    {
      at += it.length;
      uint64_t target = at + it.immediate;
      const struct part *to = is_direct (&it) && target < code->size
                                  ? part_at (scan, target)
                                  : NULL;
      if (to && to != from && target == to->start
          && (to->flags & (PART_IS_COUNTED | PART_HAS_ENTRY))
                 == PART_IS_COUNTED
          && at > part_entry (from) + from->moved + JUMP_SIZE
          && from->parent != to - code->parts)
        require (target_before (code->text + at) >= code->stubs);
      if (to && to->flags & PART_HAS_ENTRY && target > part_entry (to)
          && (to != from || at > part_entry (to) + to->moved))
        require (target
                 >= part_entry (to) + (to->hop ? SHORT_JUMP_SIZE : JUMP_SIZE));
    }
}

static void
check_patched (const struct scan *scan, const uint8_t *before)
{
  const struct code *code = &scan->code;
  for (uint32_t i = 0; i < code->part_count; i++)
    {
      const struct part *part = &code->parts[i];
      if (part->flags & PART_IS_OBSCURE)
        require (!(part->flags & PART_IS_COUNTED));
      else
        check_jumps (scan, before, part);
    }
  for (uint32_t at = 0; at < code->size; at++)
    {
      struct origin origin;
      origin_of (code, (uintptr_t)code->text + at, &origin);
      moved_place_of (code, (uintptr_t)code->text + at);
    }
  /* Every address in a stub stands for one in the text.  */
  for (size_t at = FIRST_STUB; at < code->stubs_size; at++)
    {
      struct origin origin;
      require (origin_of (code, (uintptr_t)code->stubs + at, &origin)
               && origin.pc - (uintptr_t)code->text <= code->size);
    }
}

static void
patch (struct scan *scan, const uint8_t *before, uint8_t *stubs)
{
  struct code *code = &scan->code;
  emit_layout (code);
  require (code->stubs_size < ROOM - MARGIN);
  code->stubs = stubs;
  ASAN_UNPOISON_MEMORY_REGION (stubs, code->stubs_size);
  emit_all (code, 0, 0, NULL);
  check_patched (scan, before);
  emit_without_counting (code, stubs);
  ASAN_POISON_MEMORY_REGION (stubs, round_up (code->stubs_size, 8));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static uint8_t *memory;
  size_t count = size ? data[0] >> 2 : 0, head = 1 + 2 * count;
  if (size <= head || size > MOST_TEXT)
    return -1;
  if (!memory)
    {
      memory = mmap ((void *)PLACE, 2 * ROOM, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      require (memory == (void *)PLACE);
      ASAN_POISON_MEMORY_REGION (memory, 2 * ROOM);
    }
  uint8_t *text = memory + MARGIN;
  size -= head;
  ASAN_UNPOISON_MEMORY_REGION (text, size);
  memcpy (text, data + head, size);

  const ElfW (Phdr) segment
      = { .p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_filesz = size };
  const struct mapped_elf elf
      = { .bias = (uintptr_t)text, .segments = &segment, .segment_count = 1 };
  struct scan scan = { .code = { .text = text, .size = size },
                       .elf = &elf,
                       .is_fixed = data[0] & IS_FIXED,
                       .most_parts = count,
                       .first_slot = (uintptr_t)text,
                       .slot_count = count };
  require (scan_start (&scan));
  describe (&scan, data + 1, count);
  scan_text (&scan);
  plan_counting (&scan, data[0] & MAY_MOVE_CALLS);
  require (!memcmp (text, data + head, size));
  patch (&scan, data + head, memory + ROOM);
  scan_end (&scan);
  code_free (&scan.code);
  ASAN_POISON_MEMORY_REGION (text, round_up (size, 8));
  return 0;
}

#else

int LLVMFuzzerTestOneInput (const void *data, unsigned long size);

/* Only x86-64 has a patcher.  */
int
LLVMFuzzerTestOneInput (const void *data, unsigned long size)
{
  (void)data, (void)size;
  return -1;
}

#endif
