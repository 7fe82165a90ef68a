#include "libmcount/patch/x86_64/skim.h"

enum
{
  LENGTH_MASK = 15,
  KIND_SHIFT = 4,
  /* The first two bytes do not tell the length.  If more bits are set, they
     hold for most SIB bytes.  */
  IS_RARE = 0x80,
  MODRM_SIB = 0x04,
  MODRM_RIP = 0x05,
  MODRM_REGISTER = 0xc0,
  NO_BASE = 5,
  RARE_PREFIXES = 0x67670000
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
  return it->immediate_size >= 4 || is_lea (it) ? FIND_CONSTANT : FIND_NOTHING;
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
  forms[0][0x66][0x0f] = 1;
}

/* The form of the instruction at AT, by the decoder; 0 if there is none.  */
static unsigned
rare_form (const struct skim *skim, uint32_t at)
{
  struct x86_instruction it;
  if (!x86_decode (skim->text + at, part_end (skim->part) - at, true, &it))
    return 0;
  bool matters = it.flow != X86_NEXT || is_lea (&it) || it.immediate_size >= 4
                 || (it.scale == 8 && !it.has_base);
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

/* Every instruction is written down, but the next overwrites most.  Each
   length waits for the one before, so the steps to it are kept few.  */
static size_t
measure (struct skim *skim)
{
  const uint8_t *text = skim->text, *table = &forms[0][0][0];
  size_t at = skim->at, end = part_end (skim->part), readable = skim->readable;
  struct find *find = skim->finds;
  size_t last;
  do
    {
      uint32_t first = __builtin_expect (at + 4 <= readable, 1)
                           ? __builtin_bswap32 (load_int32 (text + at))
                           : RARE_PREFIXES;
      uint32_t past_rex = first - (0x40 << 24);
      uint32_t word = choose (past_rex, 0x10 << 24, first << 8, first);
      uint32_t escaped = word - (0x0f << 24);
      unsigned form = table[choose (escaped, 1 << 24,
                                    (word - (0x0e << 24)) >> 8, word >> 16)];
      last = at;
      at += past_rex < 0x10 << 24;
      /* With REX.W, mov has a constant of 8 bytes.  */
      if (__builtin_expect (
              form & IS_RARE || (first & 0xf8f80000) == 0x48b80000, 0))
        {
          /* A SIB byte adds a displacement only if it names no base.  */
          if (form > IS_RARE && escaped >= 1 << 24
              && (word >> 8 & 7) != NO_BASE)
            form -= IS_RARE;
          else
            at = (form = rare_form (skim, last)) ? last : end + 1;
        }
      at += form & LENGTH_MASK;
      *find = (struct find){ last, at, form >> KIND_SHIFT };
      find
          += (form + 256 - (1 << KIND_SHIFT)) / 256; /* Unless FIND_NOTHING. */
    }
  while (at < end && find < skim->finds + MOST_FINDS);
  skim->at = at;
  skim->last = last;
  return find - skim->finds;
}

size_t
skim_on (struct skim *skim)
{
  size_t count = measure (skim), kept = 0;
  uint32_t first_plain = skim->part->start + INNER_TARGETS;
  uint32_t end = part_end (skim->part);
  uint32_t plain = end > first_plain ? end - first_plain : 0;
  count -= count && skim->finds[count - 1].end > end;
  for (size_t i = 0; i < count; i++)
    {
      struct find find = skim->finds[i];
      /* A part that starts the segment may have nothing before it.  */
      int32_t number = find.end - skim->part->start < 4
                           ? (int8_t)skim->text[find.end - 1] * (1 << 24)
                           : load_int32 (skim->text + find.end - 4);
      number >>= 24 * (find.kind == FIND_SHORT_JUMP);
      unsigned matter = (number - skim->first_address < skim->address_count)
                            << FIND_CONSTANT
                        | (find.end + number - first_plain >= plain)
                              * (1 << FIND_SHORT_JUMP | 1 << FIND_JUMP)
                        | 1 << FIND_CALL | 1 << FIND_OTHER;
      skim->finds[kept] = find;
      kept += matter >> find.kind & 1;
    }
  return kept;
}
