#include "unwind/expression.h"

enum
{
  OP_ADDR = 0x03,
  OP_DEREF = 0x06,
  OP_CONST1U = 0x08,
  OP_CONST8S = 0x0f,
  OP_CONSTU = 0x10,
  OP_CONSTS = 0x11,
  OP_DUP = 0x12,
  OP_DROP = 0x13,
  OP_OVER = 0x14,
  OP_PICK = 0x15,
  OP_SWAP = 0x16,
  OP_ROT = 0x17,
  OP_ABS = 0x19,
  OP_AND = 0x1a,
  OP_DIV = 0x1b,
  OP_MINUS = 0x1c,
  OP_MOD = 0x1d,
  OP_MUL = 0x1e,
  OP_NEG = 0x1f,
  OP_NOT = 0x20,
  OP_OR = 0x21,
  OP_PLUS = 0x22,
  OP_PLUS_UCONST = 0x23,
  OP_SHL = 0x24,
  OP_SHR = 0x25,
  OP_SHRA = 0x26,
  OP_XOR = 0x27,
  OP_BRA = 0x28,
  OP_EQ = 0x29,
  OP_GE = 0x2a,
  OP_GT = 0x2b,
  OP_LE = 0x2c,
  OP_LT = 0x2d,
  OP_NE = 0x2e,
  OP_SKIP = 0x2f,
  OP_LIT0 = 0x30,
  OP_LIT31 = 0x4f,
  OP_BREG0 = 0x70,
  OP_BREG31 = 0x8f,
  OP_BREGX = 0x92,
  OP_DEREF_SIZE = 0x94,
  OP_NOP = 0x96,

  MAX_VALUES = 16,
  /* An expression can loop.  */
  MAX_OPERATIONS = 256
};

/* Any fault makes IN fail.  */
struct evaluation
{
  struct cursor program;
  struct cursor in;
  const struct registers *registers;
  struct memory *memory;
  unsigned depth;
  uint64_t values[MAX_VALUES];
};

static uint64_t
fail (struct evaluation *e)
{
  cursor_fail (&e->in);
  return 0;
}

static void
push (struct evaluation *e, uint64_t value)
{
  if (e->depth == MAX_VALUES)
    fail (e);
  else
    e->values[e->depth++] = value;
}

static uint64_t
pop (struct evaluation *e)
{
  return e->depth ? e->values[--e->depth] : fail (e);
}

static uint64_t
pick (struct evaluation *e, unsigned below)
{
  return below < e->depth ? e->values[e->depth - 1 - below] : fail (e);
}

/* Move the top value under the COUNT values below it.  */
static void
sink (struct evaluation *e, unsigned count)
{
  if (count >= e->depth)
    {
      fail (e);
      return;
    }
  uint64_t *place = &e->values[e->depth - 1];
  uint64_t top = *place;
  for (; count; count--, place--)
    *place = place[-1];
  *place = top;
}

static void
jump (struct evaluation *e, bool is_taken)
{
  int16_t distance = (int16_t)cursor_u16 (&e->in);
  if (!is_taken || e->in.failed)
    return;
  uint64_t offset = e->in.at - e->program.at + distance;
  e->in = e->program;
  cursor_bytes (&e->in, offset);
}

static uint64_t
load (struct evaluation *e, size_t size)
{
  uint64_t value = 0;
  if (size > sizeof value
      || memory_copy (e->memory, pop (e), &value, size) != size)
    return fail (e);
  return value;
}

static uint64_t
register_plus_offset (struct evaluation *e, uint64_t number)
{
  uintptr_t value = e->registers->vector_size / sizeof (uint64_t);
  if ((number != VECTOR_SIZE_REGISTER || !value)
      && !register_get (e->registers, e->memory, number, &value))
    return fail (e);
  return value + cursor_sleb (&e->in);
}

/* The sizes double from one pair of operations to the next, and the second of
   each pair is signed.  */
static uint64_t
read_constant (struct evaluation *e, unsigned operation)
{
  unsigned size = 1 << (operation - OP_CONST1U) / 2;
  uint64_t sign = operation & 1 ? (uint64_t)0x80 << (8 * (size - 1) & 63) : 0;
  return (cursor_uint (&e->in, size) ^ sign) - sign;
}

static uint64_t
combine (struct evaluation *e, unsigned operation)
{
  uint64_t b = pop (e);
  uint64_t a = pop (e);
  switch (operation)
    {
    case OP_AND:
      return a & b;
    case OP_OR:
      return a | b;
    case OP_XOR:
      return a ^ b;
    case OP_PLUS:
      return a + b;
    case OP_MINUS:
      return a - b;
    case OP_MUL:
      return a * b;
    case OP_DIV:
      return (int64_t)b > 0 ? (uint64_t)((int64_t)a / (int64_t)b) : fail (e);
    case OP_MOD:
      return b ? a % b : fail (e);
    case OP_SHL:
      return b < 64 ? a << b : 0;
    case OP_SHR:
      return b < 64 ? a >> b : 0;
    case OP_SHRA:
      return (int64_t)a >> (b < 64 ? b : 63);
    case OP_EQ:
    case OP_NE:
      return (a == b) == (operation == OP_EQ);
    case OP_LT:
    case OP_GE:
      return ((int64_t)a < (int64_t)b) == (operation == OP_LT);
    case OP_GT:
    case OP_LE:
      return ((int64_t)a > (int64_t)b) == (operation == OP_GT);
    default:
      return fail (e);
    }
}

/* The value that OPERATION pushes.  */
static uint64_t
compute (struct evaluation *e, unsigned operation)
{
  switch (operation)
    {
    case OP_LIT0 ... OP_LIT31:
      return operation - OP_LIT0;
    case OP_CONST1U ... OP_CONST8S:
      return read_constant (e, operation);
    case OP_ADDR:
      return cursor_u64 (&e->in);
    case OP_CONSTU:
    case OP_CONSTS:
      return cursor_leb (&e->in, operation == OP_CONSTS);
    case OP_BREG0 ... OP_BREG31:
      return register_plus_offset (e, operation - OP_BREG0);
    case OP_BREGX:
      return register_plus_offset (e, cursor_uleb (&e->in));
    case OP_DEREF:
      return load (e, sizeof (uintptr_t));
    case OP_DEREF_SIZE:
      return load (e, cursor_u8 (&e->in));
    case OP_DUP:
    case OP_OVER:
      return pick (e, operation == OP_OVER);
    case OP_PICK:
      return pick (e, cursor_u8 (&e->in));
    case OP_ABS:
      return (int64_t)pick (e, 0) < 0 ? -pop (e) : pop (e);
    case OP_NEG:
      return -pop (e);
    case OP_NOT:
      return ~pop (e);
    case OP_PLUS_UCONST:
      return pop (e) + cursor_uleb (&e->in);
    default:
      return combine (e, operation);
    }
}

bool
expression_evaluate (struct cursor program, const struct registers *registers,
                     struct memory *memory, const uintptr_t *first,
                     uintptr_t *result)
{
  struct evaluation e = { program, program, registers, memory, 0, { 0 } };
  if (first)
    push (&e, *first);
  for (unsigned count = 0; cursor_left (&e.in); count++)
    {
      unsigned operation = cursor_u8 (&e.in);
      if (count == MAX_OPERATIONS)
        return false;
      if (operation == OP_DROP)
        pop (&e);
      else if (operation == OP_SWAP || operation == OP_ROT)
        sink (&e, operation == OP_SWAP ? 1 : 2);
      else if (operation == OP_SKIP || operation == OP_BRA)
        jump (&e, operation == OP_SKIP || pop (&e));
      else if (operation != OP_NOP)
        push (&e, compute (&e, operation));
    }
  *result = pop (&e);
  return !e.in.failed;
}
