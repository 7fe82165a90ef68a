/* What aarch64 instructions do to the stack and to the general registers.  */

#include "unwind/decode.h"
#include "unwind/aarch64.h"

/* stp x16, x30, [sp, #-16]!, which opens a PLT's first entry.  */
static const uint8_t plt_push[] = { 0xf0, 0x7b, 0xbf, 0xa9 };

static unsigned
field (uint32_t word, unsigned first, unsigned width)
{
  return word >> first & ((1U << width) - 1);
}

static int64_t
signed_field (uint32_t word, unsigned first, unsigned width)
{
  return (int32_t)(word << (32 - first - width)) >> (32 - width);
}

/* nop, and what is a nop on older CPUs.  */
static bool
is_hint (uint32_t word)
{
  return (word & 0xfffff01f) == 0xd503201f;
}

/* The register at bit FIRST, where 31 stands for zero.  */
static unsigned
data_register (uint32_t word, unsigned first)
{
  unsigned number = field (word, first, 5);
  return number == STACK_REGISTER ? NO_REGISTER : number;
}

static void
describe_branch (uint32_t word, uintptr_t address, struct instruction *out)
{
  unsigned through = field (word, 5, 5);
  if (aarch64_is_direct (word))
    {
      out->flow = aarch64_is_call (word) ? FLOW_CALL : FLOW_JUMP;
      out->target = aarch64_target (word, address);
    }
  else if ((word & 0x7c000000) == 0x34000000 || word >> 24 == 0x54)
    {
      /* cbz, tbz and b.cond.  */
      unsigned width = field (word, 25, 1) ? 14 : 19;
      out->flow = FLOW_BRANCH;
      out->target = address + signed_field (word, 5, width) * 4;
    }
  else if (aarch64_is_call (word))
    out->flow = FLOW_CALL;
  else if (word == 0xd65f03c0 || (word & 0xfffffbff) == 0xd65f0bff)
    out->flow = FLOW_LEAVE; /* ret, retaa */
  else if ((word & 0xfeff0000) == 0xd61f0000)
    /* br.  Stubs and tail calls go through x16 and x17.  */
    out->flow = through == 16 || through == 17 ? FLOW_LEAVE : FLOW_UNKNOWN;
  else if ((word & 0xffe0001f) == 0xd4000001) /* svc */
    out->changed = register_bit (0);
  else if (word >> 24 != 0xd5)
    out->flow = FLOW_UNKNOWN;
  else if (field (word, 21, 1)) /* mrs */
    out->changed = register_bit (data_register (word, 0));
}

/* A load or store of COUNT registers.  INDEXING is 1 to move the base by
   OFFSET afterwards and 3 to move it first.  */
static void
describe_transfer (uint32_t word, unsigned count, bool is_load, bool is_whole,
                   unsigned indexing, int64_t offset, struct instruction *out)
{
  unsigned base = field (word, 5, 5);
  for (unsigned i = 0; i < count && !field (word, 26, 1); i++)
    {
      unsigned number = data_register (word, i * 10);
      if (is_whole && !(is_load && number == base))
        add_move (out, is_load ? MOVE_LOAD : MOVE_STORE, number, base,
                  (indexing == 1 ? 0 : offset) + 8 * i);
      else if (is_load)
        out->changed |= register_bit (number);
    }
  if (indexing & 1)
    add_move (out, MOVE_ADD, base, base, offset);
}

static void
describe_memory_use (uint32_t word, struct instruction *out)
{
  unsigned size = word >> 30;
  bool is_vector = field (word, 26, 1);
  bool is_load = field (word, 22, 2);
  if ((word & 0x3a000000) == 0x28000000) /* A pair.  */
    describe_transfer (
        word, 2, field (word, 22, 1), size == 2, field (word, 23, 2),
        signed_field (word, 15, 7) * (4 << (is_vector ? size : size >> 1)),
        out);
  else if ((word & 0xfec00000) == 0xf8800000) /* prfm */
    return;
  else if ((word & 0x3b000000) == 0x39000000) /* A scaled offset.  */
    describe_transfer (word, 1, is_load, size == 3, 0,
                       field (word, 10, 12) << size, out);
  else if ((word & 0x3b200000) == 0x38000000) /* An offset in bytes.  */
    describe_transfer (word, 1, is_load, size == 3, field (word, 10, 2),
                       signed_field (word, 12, 9), out);
  else if (!is_vector)
    out->changed = register_bit (data_register (word, 0));
  else if ((word & 0xbe800000) == 0x0c800000) /* ld1 that moves its base.  */
    out->changed = register_bit (field (word, 5, 5));
}

static void
describe_arithmetic (uint32_t word, struct instruction *out)
{
  unsigned result = field (word, 0, 5);
  if ((word & 0xbf800000) == 0x91000000) /* add or sub of a constant.  */
    {
      int64_t amount = field (word, 10, 12) << 12 * field (word, 22, 1);
      add_move (out, MOVE_ADD, result, field (word, 5, 5),
                field (word, 30, 1) ? -amount : amount);
    }
  else if ((word & 0xffe0ffe0) == 0xaa0003e0) /* mov */
    add_move (out, MOVE_ADD, data_register (word, 0), data_register (word, 16),
              0);
  else if ((word & 0x3fe00000) == 0x0b200000     /* add, sub: extended.  */
           || (word & 0x7f800000) == 0x12000000) /* and with a constant.  */
    out->changed = register_bit (result);
  else if ((word & 0x1fe00000) != 0x1a400000) /* Not ccmp.  */
    out->changed = register_bit (data_register (word, 0));
}

/* Conversions and moves from a vector register to a general one.  */
static bool
leaves_vector_unit (uint32_t word)
{
  bool converts = (word & 0x5f20fc00) == 0x1e200000;
  unsigned variant = field (word, 16, 3);
  return (converts && variant != 2 && variant != 3 && variant != 7)
         || (word & 0xbfe0ec00) == 0x0e002c00;
}

bool
decode (struct memory *code, uintptr_t address, struct instruction *out)
{
  uint32_t word;
  if (address % sizeof word
      || memory_copy (code, address, &word, sizeof word) != sizeof word)
    return false;

  start_instruction (out, address + sizeof word);
  out->is_padding = is_hint (word);
  if ((word & 0x1c000000) == 0x14000000)
    describe_branch (word, address, out);
  else if ((word & 0x0a000000) == 0x08000000)
    describe_memory_use (word, out);
  else if ((word & 0x1c000000) == 0x10000000
           || (word & 0x0e000000) == 0x0a000000)
    describe_arithmetic (word, out);
  else if (leaves_vector_unit (word))
    out->changed = register_bit (data_register (word, 0));
  else if ((word & 0xffa0f800) == 0x04205000) /* addvl, addpl */
    out->changed = register_bit (field (word, 0, 5));
  else if (word >> 16 == 0) /* udf */
    out->flow = FLOW_UNKNOWN;

  /* The resolver takes that pair off the stack.  */
  if (out->flow == FLOW_LEAVE
      && memory_equals (code, address - 16, plt_push, sizeof plt_push))
    add_move (out, MOVE_ADD, STACK_REGISTER, STACK_REGISTER, 16);
  return true;
}

/* glibc's __startcontext goes on to uc_link, or exits.  */
bool
is_context_root (struct memory *code, uintptr_t address)
{
  uint32_t words[4];
  if (memory_copy (code, address, words, sizeof words) != sizeof words)
    return false;
  const uint32_t *start = words + is_hint (words[0]);
  return start[0] == 0xaa1303e0                   /* mov x0, x19 */
         && (start[1] & 0xff00001f) == 0xb5000000 /* cbnz x0 */
         && start[2] >> 26 == 5;                  /* b */
}
