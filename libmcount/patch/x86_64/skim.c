#include "libmcount/patch/x86_64/skim.h"

#include "libmcount/base/clock.h"

enum
{
  /* The first two bytes do not tell the length.  If more bits are set, they
     hold for most SIB bytes.  */
  IS_RARE = 0x80,
  MODRM_SIB = 0x04,
  MODRM_RIP = 0x05,
  MODRM_LONG = 0x80, /* It has a displacement of 4 bytes.  */
  MODRM_REGISTER = 0xc0,
  NO_BASE = 5
};

/* A length without REX, and an enum find_kind: by whether the opcode follows
   the escape 0f, by the opcode, and by the byte after it.  */
static uint8_t forms[2][256][256];

static struct x86_instruction
sample (bool is_escaped, uint8_t opcode, uint8_t modrm)
{
  uint8_t bytes[X86_MAX_LENGTH] = { 0x40, 0x0f };
  struct x86_instruction it;
  bytes[1 + is_escaped] = opcode;
  bytes[2 + is_escaped] = modrm;
  x86_decode (bytes, sizeof bytes, true, &it);
  return it;
}

static enum find_kind
kind_of (const struct x86_instruction *it)
{
  if (it->flow == X86_CALL)
    return FIND_CALL;
  if (is_direct (it))
    return it->immediate_size == 1 ? FIND_SHORT_JUMP : FIND_JUMP;
  if (it->flow == X86_INDIRECT_JUMP)
    return FIND_OTHER;
  return it->immediate_size >= 4 ? FIND_CONSTANT : FIND_NOTHING;
}

/* The form of OPCODE with a register as its operand, if it has one.  */
static uint8_t
plain_form (bool is_escaped, uint8_t opcode, unsigned variant)
{
  uint8_t modrm = MODRM_REGISTER | variant << 3;
  struct x86_instruction it = sample (is_escaped, opcode, modrm);
  if (it.opcode != opcode || it.map != is_escaped || it.is_vector
      || it.immediate_size > 4)
    return IS_RARE;
  return (it.length - 1) | kind_of (&it) << KIND_SHIFT;
}

static void
learn_opcode (bool is_escaped, uint8_t opcode,
              const uint8_t operand_sizes[256])
{
  struct x86_instruction it = sample (is_escaped, opcode, MODRM_REGISTER);
  /* In these, the middle of the ModRM byte changes the length or the flow.  */
  bool varies
      = !is_escaped && (opcode >= 0xf6 || opcode == 0xc7 || opcode == 0x8f);
  bool takes_address = is_lea (&it) || (opcode == 0xff && !is_escaped);
  uint8_t *row = forms[is_escaped][opcode];
  uint8_t form = 0;
  for (unsigned variant = 0; variant < 8; variant++)
    {
      if (!variant || varies)
        form = plain_form (is_escaped, opcode, variant);
      bool has_operand = it.rm_is_register && form != IS_RARE;
      for (unsigned mode = 0; mode < 256; mode += 64)
        for (unsigned i = mode | variant << 3, end = i + 8; i < end; i++)
          row[i] = form + (has_operand ? operand_sizes[i] : 0);
      for (unsigned i = 0; i < 8 && is_lea (&it); i++)
        row[MODRM_LONG | variant << 3 | i] |= FIND_CONSTANT << KIND_SHIFT;
      if (has_operand)
        row[variant << 3 | MODRM_SIB] |= IS_RARE;
      if (has_operand && takes_address)
        row[variant << 3 | MODRM_RIP]
            = ((form & LENGTH_MASK) + 4) | FIND_OTHER << KIND_SHIFT;
    }
}

void
skim_init (void)
{
  uint8_t operand_sizes[256];
  if (forms[0][0][0])
    return;
  for (unsigned i = 0; i < 256; i++)
    operand_sizes[i] = sample (false, 0x8b, i).length - 3;
  for (unsigned i = 0; i < 2 * 256; i++)
    learn_opcode (i >> 8, i, operand_sizes);
  /* A prefix that changes no length passes for an instruction.  */
  for (unsigned i = 0; i < 256; i++)
    forms[0][0x2e][i] = forms[0][0x64][i] = forms[0][0xf2][i]
        = forms[0][0xf3][i] = 1;
  /* So does 66 before an escape, a nop, or a move or a comparison without a
     constant of its size.  */
  for (const char *next = "\x0f\x39\x3b\x83\x85\x89\x8b\x90"; *next; next++)
    forms[0][0x66][(uint8_t)*next] = 1;
}

/* The form of the instruction at AT, by the decoder.  */
static unsigned
rare_form (const uint8_t *text, struct skim *skim, uint32_t at)
{
  struct x86_instruction it;
  if (!x86_decode (text + at, part_end (skim->part) - at, true, &it))
    {
      skim->has_failed = true;
      return LENGTH_MASK;
    }
  bool matters = is_direct (&it) || is_call (&it)
                 || it.flow == X86_INDIRECT_JUMP || is_lea (&it)
                 || it.immediate_size >= 4 || (it.scale == 8 && !it.has_base);
  return it.length | (matters ? FIND_OTHER : FIND_NOTHING) << KIND_SHIFT;
}

/* VALUE < LIMIT ? BELOW : OTHERWISE, without the branch that a compiler might
   choose.  */
static inline uint32_t
choose (uint32_t value, uint32_t limit, uint32_t below, uint32_t otherwise)
{
  __asm__("cmp %2, %1; cmovb %3, %0"
          : "+r"(otherwise)
          : "r"(value), "ri"(limit), "r"(below)
          : "cc");
  return otherwise;
}

/* Each instruction's place waits for the length of the one before.  So several
   walks take turns, each in a lane, and the CPU overlaps them.  */
struct lane
{
  struct skim *skim;
  size_t at;
  size_t limit; /* Before this, 4 bytes can be read.  */
  struct find *find;
};

/* Every instruction is written down, but the next overwrites most.  */
static inline void
advance (struct lane *lane, size_t start, size_t form)
{
  lane->at = start + (form & LENGTH_MASK);
  *lane->find = (struct find){ start, form };
  lane->find += (form + 256 - (1 << KIND_SHIFT)) / 256; /* If it has a kind. */
}

static inline __attribute__ ((always_inline)) void
measure (const uint8_t *text, struct lane *lane)
{
  uint32_t first = __builtin_bswap32 (load_int32 (text + lane->at));
  uint32_t past_rex = first - (0x40 << 24);
  uint32_t word = choose (past_rex, 0x10 << 24, first << 8, first);
  uint32_t past_escape = word - (0x0f << 24);
  size_t form = ((const uint8_t *)forms)[choose (
      past_escape, 1 << 24, (word - (0x0e << 24)) >> 8, word >> 16)];
  size_t start = lane->at + (past_rex < 0x10 << 24);
  /* With REX.W, mov has a constant of 8 bytes.  */
  if (__builtin_expect (form & IS_RARE, 0)
      || __builtin_expect ((first & 0xf8f80000) == 0x48b80000, 0))
    {
      /* A SIB byte adds a displacement only if it names no base.  */
      if (form > IS_RARE && past_escape >= 1 << 24
          && (word >> 8 & 7) != NO_BASE)
        form -= IS_RARE;
      else
        form = rare_form (text, lane->skim, start = lane->at);
    }
  advance (lane, start, form);
}

static inline struct lane
enter_lane (struct skim *skim)
{
  skim->has_failed = false;
  return (struct lane){ skim, skim->part->start,
                        greater (0, lesser (part_end (skim->part),
                                            (int64_t)skim->readable - 3)),
                        skim->finds };
}

/* Walk the rest of the part.  */
static void
leave_lane (const uint8_t *text, struct lane lane)
{
  struct skim *skim = lane.skim;
  uint32_t end = part_end (skim->part);
  while (lane.at < lane.limit)
    measure (text, &lane);
  while (lane.at < end)
    advance (&lane, lane.at, rare_form (text, skim, lane.at));
  bool has_found_last
      = lane.find > skim->finds && find_end (lane.find - 1) == lane.at;
  skim->last = lane.find[-has_found_last].start;
  skim->has_failed |= lane.at > end;
  skim->count = lane.find - skim->finds - (has_found_last && lane.at > end);
}

/* Take one step, or else the next part; false if there is none.  */
static inline __attribute__ ((always_inline)) bool
take_turn (const uint8_t *text, struct lane *lane, struct skim **next,
           const struct skim *end)
{
  if (__builtin_expect (lane->at < lane->limit, 1))
    measure (text, lane);
  else if (*next == end)
    return false;
  else
    {
      leave_lane (text, *lane);
      *lane = enter_lane ((*next)++);
    }
  return true;
}

/* Keep only the finds whose last bytes lead anywhere of note.  */
static void
sift (const uint8_t *text, uint32_t fixed_size, struct skim *skim)
{
  uint32_t start = skim->part->start, size = skim->part->size;
  uint32_t plain = size > INNER_TARGETS ? size - INNER_TARGETS : 0;
  /* The range from LOW up to LOW + REACH may wrap around.  */
  const struct test
  {
    uint32_t shift, is_relative, low, reach;
  } tests[] = {
    [FIND_CONSTANT] = { 0, 0, (uintptr_t)text, fixed_size },
    [FIND_SHORT_JUMP] = { 24, UINT32_MAX, start + size, ~plain },
    [FIND_JUMP] = { 0, UINT32_MAX, start + size, ~plain },
    [FIND_CALL] = { 0, 0, 0, UINT32_MAX },
    [FIND_OTHER] = { 0, 0, 0, UINT32_MAX },
  };
  struct find *kept = skim->finds;
  for (const struct find *it = kept, *end = it + skim->count; it < end; it++)
    {
      const struct test *test = &tests[find_kind (it)];
      uint32_t next = find_end (it);
      /* A part that starts the segment may have nothing before it.  */
      int32_t number = __builtin_expect (next < start + 4, 0)
                           ? (int8_t)text[next - 1] * (1 << 24)
                           : load_int32 (text + next - 4);
      *kept = *it;
      kept += (number >> test->shift) + (next & test->is_relative) - test->low
              <= test->reach;
    }
  skim->count = kept - skim->finds;
}

void
skim_parts (const uint8_t *text, uint32_t fixed_size, struct skim *skims,
            size_t count)
{
  struct skim *next = skims, *end = skims + count;
  if (count >= 3)
    {
      struct lane one = enter_lane (next++);
      struct lane two = enter_lane (next++);
      struct lane three = enter_lane (next++);
      while (take_turn (text, &one, &next, end)
             && take_turn (text, &two, &next, end)
             && take_turn (text, &three, &next, end))
        continue;
      leave_lane (text, one);
      leave_lane (text, two);
      leave_lane (text, three);
    }
  while (next < end)
    leave_lane (text, enter_lane (next++));
  for (next = skims; next < end; next++)
    sift (text, fixed_size, next);
}
