/* What x86-64 instructions do to the stack and to the general registers.  */

#include "unwind/decode.h"
#include "unwind/x86.h"

enum
{
  /* In the numbering of instructions, which is not DWARF's.  */
  RBX = 3,
  RSP = 4,
  R11 = 11,
  /* %rax, %rdx, %rcx, %rsi and %rdi, which many instructions change without
     naming them.  */
  IMPLICIT_REGISTERS = 0x37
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

static unsigned
dwarf_number (unsigned number)
{
  static const uint8_t first[] = { 0, 2, 1, 3, 7, 6, 4, 5 };
  return number < 8 ? first[number] : number;
}

/* The letter of RESULTS, for every map and with the exceptions.  */
static int
result_of (const struct x86_instruction *f)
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
register_in_opcode (const struct x86_instruction *f)
{
  return (f->opcode & 7) | (f->rex & 1) << 3;
}

static register_set
changed_registers (const struct x86_instruction *f)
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
describe_stack_use (const struct x86_instruction *f, struct instruction *out)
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
describe_move (const struct x86_instruction *f, struct instruction *out)
{
  unsigned reg = dwarf_number (f->reg);
  unsigned rm = dwarf_number (f->rm);
  unsigned opcode = f->opcode;
  bool has_constant = opcode == 0x81 || opcode == 0x83;
  bool is_at_base = f->has_base && !f->scale;
  if (is_at_base && opcode == 0x89)
    add_move (out, MOVE_STORE, reg, rm, f->displacement);
  else if (is_at_base && opcode == 0x8b)
    add_move (out, MOVE_LOAD, reg, rm, f->displacement);
  else if (is_at_base && opcode == 0x8d)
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

/* ret with an operand, which only generated code uses.  */
static bool
drops_arguments (const struct x86_instruction *f)
{
  return f->map == 0 && f->opcode == 0xc2;
}

static enum flow
flow_of (const struct x86_instruction *f)
{
  if (drops_arguments (f))
    return FLOW_LEAVE;
  switch (f->flow)
    {
    case X86_NEXT:
      return FLOW_NEXT;
    case X86_BRANCH:
      return FLOW_BRANCH;
    case X86_JUMP:
      return FLOW_JUMP;
    case X86_CALL:
    case X86_INDIRECT_CALL:
      return FLOW_CALL;
    default:
      return f->flow == X86_RETURN
                     || (f->flow == X86_INDIRECT_JUMP && f->is_pc_relative)
                 ? FLOW_LEAVE
                 : FLOW_UNKNOWN;
    }
}

/* Whether the jump at ADDRESS through SLOT ends a PLT's first entry, which
   pushes the slot before.  */
static bool
enters_resolver (struct memory *code, uintptr_t address, uintptr_t slot)
{
  uint8_t bytes[6];
  struct x86_instruction push;
  return memory_copy (code, address - sizeof bytes, bytes, sizeof bytes)
             == sizeof bytes
         && x86_decode (bytes, sizeof bytes, true, &push)
         && push.opcode == 0xff && push.reg == 6 && push.is_pc_relative
         && address + push.displacement == slot - 8;
}

/* A retpoline jumps by a call whose return address it replaces with the
   target. This tells whether the ret at ADDRESS follows that mov to (%rsp). */
static bool
ends_retpoline (struct memory *code, uintptr_t address)
{
  uint32_t mov = 0;
  memory_copy (code, address - sizeof mov, &mov, sizeof mov);
  return (mov & 0xffc7fffb) == 0x24048948;
}

/* The loop that such a call seems to return to.  */
static bool
is_retpoline_trap (struct memory *code, uintptr_t address)
{
  static const uint8_t loop[] = { 0xf3, 0x90, 0x0f, 0xae, 0xe8, 0xeb, 0xf9 };
  return memory_equals (code, address, loop, sizeof loop);
}

bool
decode (struct memory *code, uintptr_t address, struct instruction *out)
{
  uint8_t bytes[X86_MAX_LENGTH];
  struct x86_instruction f;
  if (!x86_decode (bytes, memory_copy (code, address, bytes, sizeof bytes),
                   true, &f))
    return false;

  start_instruction (out, address + f.length);
  out->flow = f.opcode == 0x90 && is_retpoline_trap (code, address)
                  ? FLOW_LEAVE
                  : flow_of (&f);
  out->is_padding = f.map == 0 ? f.opcode == 0x90 && out->flow == FLOW_NEXT
                               : f.map == 1 && (f.opcode & 0xfe) == 0x1e;
  if (out->flow == FLOW_LEAVE)
    {
      /* The resolver takes two words off the stack.  */
      if (f.is_pc_relative
          && enters_resolver (code, address, out->next + f.displacement))
        add_move (out, MOVE_ADD, STACK_REGISTER, STACK_REGISTER, 16);
      else if (f.opcode == 0xc3 && ends_retpoline (code, address))
        add_move (out, MOVE_ADD, STACK_REGISTER, STACK_REGISTER, 8);
      add_pop (out, RETURN_REGISTER);
      if (drops_arguments (&f))
        add_move (out, MOVE_ADD, STACK_REGISTER, STACK_REGISTER,
                  (uint16_t)f.immediate);
    }
  else if (out->flow != FLOW_NEXT)
    out->target = f.opcode == 0xff ? 0 : out->next + f.immediate;
  else
    {
      if (f.map == 0)
        describe_stack_use (&f, out);
      if (f.map == 0 && (f.rex & X86_REX_W))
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
