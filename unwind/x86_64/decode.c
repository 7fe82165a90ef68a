/* The lengths of x86-64 instructions, and what they do to the stack and to
   the general registers.  */

#include "unwind/decode.h"
#include "gmon/cursor.h"

enum
{
  MAX_LENGTH = 15,
  REX_B = 1,
  REX_X = 2,
  REX_R = 4,
  REX_W = 8,
  /* In the numbering of instructions, which is not DWARF's.  */
  RBX = 3,
  RSP = 4,
  R11 = 11,
  /* %rax, %rdx, %rcx, %rsi and %rdi, which many instructions change without
     naming them.  */
  IMPLICIT_REGISTERS = 0x37
};

/* What follows each opcode, for the maps of one byte and of two:
     .  nothing      m  ModRM               p  it is a prefix
     b  1 byte       B  ModRM and 1 byte    x  execution does not go on
     z  2 or 4       Z  ModRM and 2 or 4    t  B or Z for test, else m
     v  2, 4 or 8    q  an address  */
static const char operands[2][257] = {
  "mmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxxmmmmbzpxmmmmbzpxmmmmbzpxmmmmbzpx"
  "pppppppppppppppp................xxxmppppzZbB....bbbbbbbbbbbbbbbb"
  "BZxBmmmmmmmmmmmm..........x.....qqqq....bz......bbbbbbbbvvvvvvvv"
  "BBx.xxBZx.xxxbxxmmmmxxx.mmmmmmmmbbbbbbbbzzxb....pxppx.tt......mm",
  "mmmmx.xxxxxxxm.Bmmmmmmmmmmmmmmmmxxxxxxxxmmmmmmmmx.x.xxxxxxxxxxxx"
  "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmBBBBmmm.mmmmmmmm"
  "zzzzzzzzzzzzzzzzmmmmmmmmmmmmmmmmxx.mBmxxxxxmBmmmmmmmmmmmmxBmmmmm"
  "mmBmBBBm........mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmx",
};

/* Which general register each opcode writes: r for ModRM's reg field, m for
   its r/m field, b for both, o for the opcode's low bits; a capital if only a
   byte of it.  */
static const char results[2][257] = {
  "MmRr....MmRr....MmRr....MmRr....MmRr....MmRr....MmRr............"
  "...................................r.....r.r...................."
  "Mm.m..BbMmRrmr.moooooooo........................OOOOOOOOoooooooo"
  "Mm....Mm........MmMm..................................Mm......Mm",
  "m.rr........................................rr.................."
  "rrrrrrrrrrrrrrrrr.............................................m."
  "................MMMMMMMMMMMMMMMM....mm.....mmm.rMmrmrrrrr.mmrrrr"
  "Bb...r.moooooooo.......r........................................",
};

/* The parts of an instruction.  */
struct fields
{
  unsigned map; /* 0 for opcodes of one byte; then 0f, 0f 38 and 0f 3a.  */
  unsigned opcode;
  unsigned rex;
  unsigned repeat; /* The prefix f2 or f3, or 0.  */
  bool is_short;   /* The prefix 66.  */
  bool is_vector;  /* Has a VEX or EVEX prefix.  */
  unsigned third;  /* The register that such a prefix names.  */
  unsigned reg;
  unsigned rm;
  bool rm_is_register;
  bool rm_is_base; /* The operand lies at RM plus DISPLACEMENT.  */
  bool is_pc_relative;
  int64_t displacement;
  int64_t immediate;
};

static unsigned
dwarf_number (unsigned number)
{
  static const uint8_t first[] = { 0, 2, 1, 3, 7, 6, 4, 5 };
  return number < 8 ? first[number] : number;
}

static int64_t
read_signed (struct cursor *in, unsigned size)
{
  unsigned spare = 64 - 8 * size;
  return (int64_t)(cursor_uint (in, size) << spare) >> spare;
}

/* KIND is the first byte of a VEX or EVEX prefix.  */
static void
read_vector_prefix (struct cursor *in, unsigned kind, struct fields *f)
{
  unsigned byte = cursor_u8 (in);
  f->is_vector = true;
  f->rex = ~byte >> 5 & (kind == 0xc5 ? REX_R : REX_R | REX_X | REX_B);
  f->map = kind == 0xc5 ? 1 : byte & 7;
  if (kind != 0xc5)
    byte = cursor_u8 (in);
  f->third = ~byte >> 3 & 15;
  f->repeat = (byte & 3) == 2 ? 0xf3 : 0;
  if (kind == 0x62)
    cursor_u8 (in);
  if (f->map == 0)
    cursor_fail (in);
}

static void
read_opcode (struct cursor *in, struct fields *f)
{
  unsigned byte;
  while (operands[0][byte = cursor_u8 (in)] == 'p')
    {
      f->rex = (byte & 0xf0) == 0x40 ? byte : 0;
      f->is_short |= byte == 0x66;
      if (byte == 0xf2 || byte == 0xf3)
        f->repeat = byte;
    }
  if (byte == 0xc4 || byte == 0xc5 || byte == 0x62)
    {
      read_vector_prefix (in, byte, f);
      byte = cursor_u8 (in);
    }
  else if (byte == 0x0f)
    {
      byte = cursor_u8 (in);
      f->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
      if (f->map > 1)
        byte = cursor_u8 (in);
    }
  f->opcode = byte;
}

static void
read_modrm (struct cursor *in, struct fields *f)
{
  unsigned byte = cursor_u8 (in);
  unsigned mode = byte >> 6;
  unsigned base = byte & 7;
  bool is_indexed = false;
  f->reg = (byte >> 3 & 7) | (f->rex & REX_R ? 8 : 0);
  f->rm_is_register = mode == 3;
  f->is_pc_relative = mode == 0 && base == 5;
  if (mode != 3 && base == 4)
    {
      byte = cursor_u8 (in);
      base = byte & 7;
      is_indexed = (byte >> 3 & 7) != 4 || (f->rex & REX_X);
    }
  bool has_no_base = mode == 0 && base == 5;
  f->rm = base | (f->rex & REX_B ? 8 : 0);
  f->rm_is_base = mode != 3 && !has_no_base && !is_indexed;
  if (mode == 1)
    f->displacement = read_signed (in, 1);
  else if (mode == 2 || has_no_base)
    f->displacement = read_signed (in, 4);
}

/* False for an instruction after which execution does not go on.  */
static bool
read_operands (struct cursor *in, struct fields *f)
{
  int kind = f->map < 2 ? operands[f->map][f->opcode] : "mB"[f->map == 3];
  bool is_wide = f->rex & REX_W;
  if (kind == 'm' || kind == 'B' || kind == 'Z' || kind == 't')
    read_modrm (in, f);
  if (kind == 't' && (f->reg & 7) < 2)
    kind = f->opcode & 1 ? 'Z' : 'B';

  if (kind == 'b' || kind == 'B')
    f->immediate = read_signed (in, 1);
  else if (kind == 'q' || (kind == 'v' && is_wide))
    f->immediate = read_signed (in, 8);
  else if (kind == 'z' || kind == 'Z' || kind == 'v')
    f->immediate = read_signed (in, f->is_short && !is_wide ? 2 : 4);
  return kind != 'x';
}

/* The letter of RESULTS, for every map and with the exceptions.  */
static int
result_of (const struct fields *f)
{
  unsigned opcode = f->opcode;
  unsigned variant = f->reg & 7;
  switch (f->map)
    {
    case 0:
      /* cmp, test, mul and div only read their operand.  */
      if (((opcode & 0xfc) == 0x80 && variant == 7)
          || ((opcode & 0xfe) == 0xf6 && variant != 2 && variant != 3))
        return '.';
      return results[0][opcode];
    case 1:
      /* Mask registers take the opcodes of cmov and set.  */
      if (f->is_vector && (opcode >> 4 == 4 || opcode >> 4 == 9))
        return opcode == 0x93 ? 'r' : '.';
      return opcode == 0x7e && f->repeat ? '.' : results[1][opcode];
    case 2:
      return opcode >= 0xf0 && !(f->is_vector && opcode == 0xf3) ? 'r' : '.';
    default:
      return opcode == 0xf0 ? 'r' : (opcode & 0xfc) == 0x14 ? 'm' : '.';
    }
}

static unsigned
register_in_opcode (const struct fields *f)
{
  return (f->opcode & 7) | (f->rex & REX_B ? 8 : 0);
}

static register_set
changed_registers (const struct fields *f)
{
  int result = result_of (f);
  /* Without a REX prefix, bytes 4 to 7 are %ah to %bh.  */
  unsigned mask = result >= 'A' && result <= 'Z' && !f->rex ? 3 : 15;
  register_set changed = IMPLICIT_REGISTERS;
  result |= 'a' - 'A';
  if (result == 'r' || result == 'b')
    changed |= register_bit (dwarf_number (f->reg & mask));
  if ((result == 'm' || result == 'b') && f->rm_is_register)
    changed |= register_bit (dwarf_number (f->rm & mask));
  if (result == 'o')
    changed |= register_bit (dwarf_number (register_in_opcode (f) & mask));
  if (f->map == 1 && f->opcode == 0xa2) /* cpuid */
    changed |= register_bit (RBX);
  if (f->map == 1 && f->opcode == 0x05) /* syscall */
    changed |= register_bit (R11);
  if (f->map == 2 && f->is_vector
      && (f->opcode == 0xf3 || f->opcode == 0xf6)) /* blsr, mulx */
    changed |= register_bit (dwarf_number (f->third));
  return changed;
}

static void
add_push (struct instruction *out, unsigned number)
{
  add_move (out, MOVE_ADD, STACK_REGISTER, STACK_REGISTER, -8);
  add_move (out, MOVE_STORE, number, STACK_REGISTER, 0);
}

static void
add_pop (struct instruction *out, unsigned number)
{
  add_move (out, MOVE_ADD, STACK_REGISTER, STACK_REGISTER, 8);
  add_move (out, MOVE_LOAD, number, STACK_REGISTER, -8);
}

static void
describe_stack_use (const struct fields *f, struct instruction *out)
{
  unsigned opcode = f->opcode;
  if ((opcode & 0xf8) == 0x50)
    add_push (out, dwarf_number (register_in_opcode (f)));
  else if ((opcode & 0xf8) == 0x58)
    add_pop (out, dwarf_number (register_in_opcode (f)));
  else if (opcode == 0x68 || opcode == 0x6a || opcode == 0x9c
           || (opcode == 0xff && (f->reg & 7) == 6))
    add_push (out, NO_REGISTER);
  else if (opcode == 0x9d || opcode == 0x8f)
    add_pop (out, f->rm_is_register ? dwarf_number (f->rm) : NO_REGISTER);
  else if (opcode == 0xc9) /* leave */
    {
      add_move (out, MOVE_ADD, STACK_REGISTER, FRAME_REGISTER, 0);
      add_pop (out, FRAME_REGISTER);
    }
}

/* mov, lea, add and sub of 64 bits.  */
static void
describe_move (const struct fields *f, struct instruction *out)
{
  unsigned reg = dwarf_number (f->reg);
  unsigned rm = dwarf_number (f->rm);
  unsigned opcode = f->opcode;
  bool has_constant = opcode == 0x81 || opcode == 0x83;
  if (f->rm_is_base && opcode == 0x89)
    add_move (out, MOVE_STORE, reg, rm, f->displacement);
  else if (f->rm_is_base && opcode == 0x8b)
    add_move (out, MOVE_LOAD, reg, rm, f->displacement);
  else if (f->rm_is_base && opcode == 0x8d)
    add_move (out, MOVE_ADD, reg, rm, f->displacement);
  if (!f->rm_is_register)
    return;

  /* The loop that probes a large frame ends when %rsp equals %r11.  */
  if (opcode == 0x89 || (opcode == 0x39 && f->rm == RSP && f->reg == R11))
    add_move (out, MOVE_ADD, rm, reg, 0);
  else if (opcode == 0x8b)
    add_move (out, MOVE_ADD, reg, rm, 0);
  else if (has_constant && (f->reg & 7) == 0)
    add_move (out, MOVE_ADD, rm, rm, f->immediate);
  else if (has_constant && (f->reg & 7) == 5)
    add_move (out, MOVE_ADD, rm, rm, -f->immediate);
}

static enum flow
flow_of (const struct fields *f)
{
  unsigned opcode = f->opcode;
  if (f->map)
    return f->map == 1 && opcode >> 4 == 8 ? FLOW_BRANCH : FLOW_NEXT;
  if (opcode >> 4 == 7 || (opcode & 0xfc) == 0xe0)
    return FLOW_BRANCH;
  if (opcode == 0xe9 || opcode == 0xeb)
    return FLOW_JUMP;
  if (opcode == 0xe8 || (opcode == 0xff && (f->reg & 7) == 2))
    return FLOW_CALL;
  if (opcode == 0xff && (f->reg & 7) == 4)
    return f->is_pc_relative ? FLOW_LEAVE : FLOW_UNKNOWN;
  return opcode == 0xc3 ? FLOW_LEAVE : FLOW_NEXT;
}

/* Whether the jump at ADDRESS through SLOT ends a PLT's first entry, which
   pushes the slot before.  */
static bool
enters_resolver (struct memory *code, uintptr_t address, uintptr_t slot)
{
  uint8_t bytes[6];
  if (memory_copy (code, address - sizeof bytes, bytes, sizeof bytes)
      != sizeof bytes)
    return false;
  struct cursor in = cursor_over (bytes, sizeof bytes);
  return cursor_u16 (&in) == 0x35ff
         && address + read_signed (&in, 4) == slot - 8;
}

bool
decode (struct memory *code, uintptr_t address, struct instruction *out)
{
  uint8_t bytes[MAX_LENGTH];
  struct cursor in
      = cursor_over (bytes, memory_copy (code, address, bytes, sizeof bytes));
  struct fields f = { 0 };
  read_opcode (&in, &f);
  bool goes_on = read_operands (&in, &f);
  if (in.failed)
    return false;

  start_instruction (out, address + (in.at - bytes));
  out->flow = goes_on ? flow_of (&f) : FLOW_UNKNOWN;
  out->is_padding = f.map == 0 ? f.opcode == 0x90
                               : f.map == 1 && (f.opcode & 0xfe) == 0x1e;
  if (out->flow == FLOW_LEAVE)
    {
      /* The resolver takes two words off the stack.  */
      if (f.is_pc_relative
          && enters_resolver (code, address, out->next + f.displacement))
        add_move (out, MOVE_ADD, STACK_REGISTER, STACK_REGISTER, 16);
      add_pop (out, RETURN_REGISTER);
    }
  else if (out->flow != FLOW_NEXT)
    out->target = f.opcode == 0xff ? 0 : out->next + f.immediate;
  else
    {
      if (f.map == 0)
        describe_stack_use (&f, out);
      if (f.map == 0 && (f.rex & REX_W))
        describe_move (&f, out);
      if (!out->move_count && !out->is_padding)
        out->changed = changed_registers (&f);
    }
  return true;
}

/* glibc's __start_context drops the arguments and loads uc_link.  */
bool
is_context_root (struct memory *code, uintptr_t address)
{
  static const uint8_t endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };
  static const uint8_t start[] = { 0x48, 0x89, 0xdc, 0x48, 0x8b, 0x3c, 0x24 };
  if (memory_equals (code, address, endbr64, sizeof endbr64))
    address += sizeof endbr64;
  return memory_equals (code, address, start, sizeof start);
}
