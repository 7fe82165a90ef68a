#include "unwind/x86.h"

enum
{
  REX_B = 1,
  REX_X = 2,
  REX_R = 4,
  ESCAPE = 0x0f,
  EVEX = 0x62,
  XOP = 0x8f,
  LONG_VEX = 0xc4,
  SHORT_VEX = 0xc5
};

/* What follows each opcode, for the maps of one byte and of two:
     .  nothing                  p  (it is a prefix)
     b  1 byte     w  2 bytes    e  3 bytes
     z  2 or 4 bytes, by the operand size     v  the same, or 8
     j  a branch's displacement  o  an address   f  a far pointer
     m  a ModRM operand          B, Z  that, then b or z
     t  B or Z if it selects the test instruction, else m  */
static const char forms[2][257] = {
  "mmmmbz..mmmmbz..mmmmbz..mmmmbz..mmmmbzp.mmmmbzp.mmmmbzp.mmmmbzp."
  "pppppppppppppppp..................mmppppzZbB....bbbbbbbbbbbbbbbb"
  "BZBBmmmmmmmmmmmm..........f.....oooo....bz......bbbbbbbbvvvvvvvv"
  "BBw.mmBZe.w..b..mmmmbb..mmmmmmmmbbbbbbbbjjfb....p.pp..tt......mm",
  "mmmm.........m.Bmmmmmmmmmmmmmmmmbbbb....mmmmmmmm................"
  "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmBBBBmmm.mmmmmmmm"
  "jjjjjjjjjjjjjjjjmmmmmmmmmmmmmmmm...mBmmm...mBmmmmmmmmmmmmmBmmmmm"
  "mmBmBBBm........mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm",
};

/* The enum x86_flow of the same opcodes; ? if the ModRM byte decides.  */
static const char flows[2][257] = {
  "......xx......xx......xx......xx.......x.......x.......x.......x"
  "................................xxx.............bbbbbbbbbbbbbbbb"
  "..x.......................x....................................."
  "..xrxx.?x.xxx.xx....xxx.........bbbb....cjxj.....x..x..........?",
  "....x.xxxxxxx...................xxxxxxxx........x.x.xxxxxxxxxxxx"
  "................................................................"
  "bbbbbbbbbbbbbbbb................xx....xxxxx..............x......"
  "...............................................................x",
};

struct decoder
{
  const uint8_t *bytes;
  size_t size;
  size_t at; /* Past SIZE if the instruction is not whole.  */
  bool is_64_bit;
  unsigned address_size;
};

/* The patcher decodes a great deal at each start, so these are plainer than a
   cursor.  Bytes past the end are 0.  */

static inline unsigned
peek (const struct decoder *in)
{
  return in->at < in->size ? in->bytes[in->at] : 0;
}

static inline unsigned
read_byte (struct decoder *in)
{
  unsigned byte = peek (in);
  in->at++;
  return byte;
}

static inline int64_t
read_signed (struct decoder *in, unsigned size)
{
  in->at += size;
  if (in->at > in->size)
    return 0;
  const uint8_t *bytes = in->bytes + in->at - size;
  if (size == 4)
    return (int32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16
                     | (uint32_t)bytes[3] << 24);
  int64_t value = (bytes[--size] ^ 0x80) - 0x80;
  while (size--)
    value = value * 256 + bytes[size];
  return value;
}

/* Returns the first byte after the prefixes.  */
static unsigned
read_prefixes (struct decoder *decoder, struct x86_instruction *out)
{
  unsigned byte;
  while (forms[0][byte = read_byte (decoder)] == 'p')
    {
      out->rex = 0;
      if (byte >> 4 == 4 && !decoder->is_64_bit)
        break;
      if (byte >> 4 == 4)
        out->rex = byte;
      else if (byte == 0x66)
        out->is_short = true;
      else if (byte == 0x67)
        decoder->address_size = decoder->is_64_bit ? 4 : 2;
      else if (byte == 0xf2 || byte == 0xf3)
        out->repeat = byte;
    }
  return byte;
}

/* Older instructions have the same first BYTE as these prefixes, and the
   next byte tells them apart.  */
static bool
starts_vector_prefix (const struct decoder *decoder, unsigned byte)
{
  if (byte != SHORT_VEX && byte != LONG_VEX && byte != EVEX && byte != XOP)
    return false;
  unsigned next = peek (decoder);
  return byte == XOP ? next & 0x18 : decoder->is_64_bit || next >= 0xc0;
}

static void
read_vector_prefix (struct decoder *decoder, unsigned kind,
                    struct x86_instruction *out)
{
  unsigned byte = read_byte (decoder);
  out->is_vector = true;
  out->rex = ~byte >> 5 & (kind == SHORT_VEX ? REX_R : REX_R | REX_X | REX_B);
  out->map = kind == SHORT_VEX ? 1 : byte & (kind == XOP ? 31 : 7);
  if (kind != SHORT_VEX)
    byte = read_byte (decoder);
  out->third = ~byte >> 3 & 15;
  out->repeat = (byte & 3) == 2 ? 0xf3 : 0;
  if (kind == EVEX)
    read_byte (decoder);
  if (out->map == 0)
    decoder->size = 0;
}

/* Returns the letter of FORMS.  */
static int
read_opcode (struct decoder *decoder, struct x86_instruction *out)
{
  unsigned byte = read_prefixes (decoder, out);
  if (byte == ESCAPE)
    {
      byte = read_byte (decoder);
      out->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
      if (out->map > 1)
        byte = read_byte (decoder);
    }
  else if (starts_vector_prefix (decoder, byte))
    {
      read_vector_prefix (decoder, byte, out);
      byte = read_byte (decoder);
    }
  out->opcode = byte;
  if (out->map < 2)
    return forms[out->map][byte];
  return out->map == 3 || out->map == 8 ? 'B' : out->map == 10 ? 'Z' : 'm';
}

static void
read_modrm (struct decoder *decoder, struct x86_instruction *out)
{
  unsigned byte = read_byte (decoder);
  unsigned mode = byte >> 6, base = byte & 7;
  bool is_16_bit = decoder->address_size == 2;
  out->reg = (byte >> 3 & 7) | (out->rex & REX_R) << 1;
  out->rm_is_register = mode == 3;
  out->is_pc_relative = mode == 0 && base == 5 && decoder->is_64_bit;
  if (mode != 3 && base == 4 && !is_16_bit)
    {
      byte = read_byte (decoder);
      base = byte & 7;
      if ((byte >> 3 & 7) != 4 || (out->rex & REX_X))
        out->scale = 1 << (byte >> 6);
    }
  bool lacks_base = mode == 0 && base == (is_16_bit ? 6 : 5);
  out->rm = base | (out->rex & REX_B) << 3;
  out->has_base = mode != 3 && !lacks_base;
  out->displacement_at = decoder->at;
  if (mode == 1)
    out->displacement = (int32_t)read_signed (decoder, 1);
  else if (mode == 2 || lacks_base)
    out->displacement = (int32_t)(is_16_bit ? read_signed (decoder, 2)
                                            : read_signed (decoder, 4));
}

static unsigned
immediate_size (const struct decoder *decoder, int form,
                const struct x86_instruction *of)
{
  unsigned word = of->is_short && !(of->rex & X86_REX_W) ? 2 : 4;
  switch (form)
    {
    case 'b':
    case 'B':
      return 1;
    case 'w':
      return 2;
    case 'e':
      return 3;
    case 'z':
    case 'Z':
      return word;
    case 't':
      return (of->reg & 7) > 1 ? 0 : of->opcode & 1 ? word : 1;
    case 'j':
      return decoder->is_64_bit ? 4 : word;
    case 'f':
      return word + 2;
    case 'v':
      return of->rex & X86_REX_W ? 8 : word;
    case 'o':
      return decoder->address_size;
    default:
      return 0;
    }
}

static int
flow_of (const struct x86_instruction *of)
{
  int flow = of->map > 1 || of->is_vector ? '.' : flows[of->map][of->opcode];
  if (flow != '?')
    return flow;
  /* c7 is mov or xbegin.  */
  return (of->opcode == 0xc7 ? ".......b" : "..CxJx.x")[of->reg & 7];
}

bool
x86_decode (const uint8_t *bytes, size_t size, bool is_64_bit,
            struct x86_instruction *out)
{
  struct decoder decoder
      = { bytes, size < X86_MAX_LENGTH ? size : X86_MAX_LENGTH, 0, is_64_bit,
          is_64_bit ? 8 : 4 };
  *out = (struct x86_instruction){ 0 };
  int form = read_opcode (&decoder, out);
  if (form == 'm' || form == 'B' || form == 'Z' || form == 't')
    read_modrm (&decoder, out);
  if (form != 'm' && form != '.'
      && (out->immediate_size = immediate_size (&decoder, form, out)))
    out->immediate = read_signed (&decoder, out->immediate_size);
  out->flow = flow_of (out);
  out->length = decoder.at;
  return decoder.at <= decoder.size;
}
