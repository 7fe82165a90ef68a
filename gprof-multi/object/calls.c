#include "gprof-multi/object/calls.h"

#include "gmon/cursor.h"
#include "unwind/aarch64.h"
#include "unwind/x86.h"

#include <elf.h>

enum
{
  X86_CALL_OPCODE = 0xe8,
  X86_CALL_SIZE = 5,
  X86_LONGEST_CALL = 7,
  AARCH64_SIZE = 4
};

bool
calls_are_known (const struct object_facts *facts)
{
  return facts->machine == EM_X86_64 || facts->machine == EM_386
         || facts->machine == EM_AARCH64;
}

struct call_scan
call_scan_over (struct object *object, uint64_t start, uint64_t end)
{
  struct call_scan scan
      = { .facts = object_facts (object), .address = start, .end = end };
  scan.bytes = object_bytes_at (object, start, &scan.size);
  if (!scan.bytes || !calls_are_known (scan.facts))
    scan.size = 0;
  return scan;
}

static void
advance (struct call_scan *scan, size_t step)
{
  step = step < scan->size ? step : scan->size;
  scan->bytes += step;
  scan->address += step;
  scan->size -= step;
}

static bool
direct_call_here (const struct call_scan *scan, uint64_t *target)
{
  struct cursor in = cursor_over (scan->bytes, scan->size);
  if (scan->facts->machine == EM_AARCH64)
    {
      uint32_t word = cursor_u32 (&in);
      *target = aarch64_target (word, scan->address);
      return aarch64_is_direct (word);
    }
  if (cursor_u8 (&in) != X86_CALL_OPCODE)
    return false;
  uint32_t offset = cursor_u32 (&in);
  *target = scan->address + X86_CALL_SIZE
            + (scan->tries_every_byte ? offset : (uint64_t)(int32_t)offset);
  return !in.failed;
}

static bool
decode_here (const struct call_scan *scan, struct x86_instruction *out)
{
  return x86_decode (scan->bytes, scan->size,
                     scan->facts->machine == EM_X86_64, out);
}

bool
call_scan_next (struct call_scan *scan, uint64_t *target)
{
  bool found = false;
  struct x86_instruction x86;
  while (!found && scan->size && scan->address < scan->end)
    if (scan->facts->machine == EM_AARCH64 || scan->tries_every_byte)
      {
        found = direct_call_here (scan, target);
        advance (scan, scan->facts->machine == EM_AARCH64 ? AARCH64_SIZE : 1);
      }
    else
      {
        found = decode_here (scan, &x86) && x86.flow == X86_CALL;
        advance (scan, x86.length);
        *target = scan->address + x86.immediate;
      }
  return found;
}

uint64_t
find_return_address (struct object *object, uint64_t start, uint64_t end,
                     uint64_t target)
{
  bool is_x86 = object_facts (object)->machine != EM_AARCH64;
  size_t size = is_x86 ? X86_CALL_SIZE : AARCH64_SIZE;
  struct call_scan scan = call_scan_over (object, start - size, end - size);
  for (uint64_t found; scan.size && scan.address < scan.end;
       advance (&scan, is_x86 ? 1 : size))
    if (direct_call_here (&scan, &found) && found == target)
      return scan.address + size;
  return 0;
}

/* Step over one instruction, and return what it calls, as called_before does.
 */
static uint64_t
step_over (struct call_scan *scan)
{
  uint64_t target;
  struct x86_instruction x86;
  if (scan->facts->machine == EM_AARCH64)
    {
      bool is_direct = direct_call_here (scan, &target);
      advance (scan, AARCH64_SIZE);
      return is_direct ? target : 0;
    }
  bool is_whole = decode_here (scan, &x86);
  advance (scan, x86.length);
  if (is_whole && x86.flow == X86_INDIRECT_CALL && x86.is_pc_relative)
    return scan->address + x86.displacement;
  return is_whole && x86.flow == X86_CALL ? scan->address + x86.immediate : 0;
}

uint64_t
called_before (struct object *object, uint64_t address)
{
  bool is_x86 = object_facts (object)->machine != EM_AARCH64;
  size_t size = is_x86 ? X86_CALL_SIZE : AARCH64_SIZE;
  for (size_t longest = size + is_x86; size <= longest; size++)
    {
      struct call_scan scan = call_scan_over (object, address - size, address);
      uint64_t called = scan.size ? step_over (&scan) : 0;
      if (called && scan.address == address)
        return called;
    }
  return 0;
}

uint64_t
first_call_of (struct object *object, uint64_t start, uint64_t end,
               uint64_t called)
{
  for (struct call_scan scan = call_scan_over (object, start, end);
       scan.size && scan.address < end;)
    if (step_over (&scan) == called)
      return scan.address;
  return 0;
}

bool
follows_call (struct object *object, uint64_t address)
{
  if (object_facts (object)->machine == EM_AARCH64)
    {
      struct call_scan scan
          = call_scan_over (object, address - AARCH64_SIZE, address);
      struct cursor in = cursor_over (scan.bytes, scan.size);
      return aarch64_is_call (cursor_u32 (&in));
    }
  for (size_t size = 2; size <= X86_LONGEST_CALL; size++)
    {
      struct call_scan scan = call_scan_over (object, address - size, address);
      struct x86_instruction x86;
      if (decode_here (&scan, &x86) && x86.length == size
          && (x86.flow == X86_CALL || x86.flow == X86_INDIRECT_CALL))
        return true;
    }
  return false;
}
