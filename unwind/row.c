#include "unwind/row.h"

#include "unwind/expression.h"

enum
{
  CFA_NOP = 0x00,
  CFA_SET_LOC = 0x01,
  CFA_ADVANCE_LOC1 = 0x02,
  CFA_ADVANCE_LOC2 = 0x03,
  CFA_ADVANCE_LOC4 = 0x04,
  CFA_OFFSET_EXTENDED = 0x05,
  CFA_RESTORE_EXTENDED = 0x06,
  CFA_UNDEFINED = 0x07,
  CFA_SAME_VALUE = 0x08,
  CFA_REGISTER = 0x09,
  CFA_REMEMBER_STATE = 0x0a,
  CFA_RESTORE_STATE = 0x0b,
  CFA_DEF_CFA = 0x0c,
  CFA_DEF_CFA_REGISTER = 0x0d,
  CFA_DEF_CFA_OFFSET = 0x0e,
  CFA_DEF_CFA_EXPRESSION = 0x0f,
  CFA_EXPRESSION = 0x10,
  CFA_OFFSET_EXTENDED_SF = 0x11,
  CFA_DEF_CFA_SF = 0x12,
  CFA_DEF_CFA_OFFSET_SF = 0x13,
  CFA_VAL_OFFSET = 0x14,
  CFA_VAL_OFFSET_SF = 0x15,
  CFA_VAL_EXPRESSION = 0x16,
  CFA_NEGATE_RA_STATE_WITH_PC = 0x2c,
  CFA_NEGATE_RA_STATE = 0x2d,
  CFA_GNU_ARGS_SIZE = 0x2e,
  /* These carry an operand in their low bits.  */
  CFA_ADVANCE_LOC = 0x40,
  CFA_OFFSET = 0x80,
  CFA_RESTORE = 0xc0,
  CFA_OPERAND_MASK = 0x3f,

  MAX_REMEMBERED = 4
};

/* The state of a running call frame program.  */
struct machine
{
  const struct eh_frame *frames;
  const struct eh_cie *cie;
  struct cursor in;
  uint64_t location;
  uint64_t row_start; /* Where the last operation took effect.  */
  struct row *row;
  int32_t cfa_offset; /* It outlasts a CFA that is an expression.  */
  struct row initial;
  struct row remembered[MAX_REMEMBERED];
  unsigned remembered_count;
};

static int32_t
narrow (struct machine *m, uint64_t value)
{
  if ((int64_t)value != (int32_t)value)
    cursor_fail (&m->in);
  return (int32_t)value;
}

static int32_t
read_factored (struct machine *m, bool is_signed)
{
  return narrow (m, cursor_leb (&m->in, is_signed)
                        * (uint64_t)m->cie->data_factor);
}

static uint8_t
read_register (struct machine *m)
{
  uint64_t number = cursor_uleb (&m->in);
  return number < REGISTER_COUNT ? number : NO_REGISTER;
}

/* Step over an expression and return where it is.  */
static int32_t
read_expression (struct machine *m)
{
  int32_t offset = narrow (m, m->in.at - m->frames->bytes);
  cursor_bytes (&m->in, cursor_uleb (&m->in));
  return offset;
}

/* Run an OPERATION that sets the column of register NUMBER.  */
static void
set_column (struct machine *m, unsigned operation, unsigned number)
{
  struct column column = { COLUMN_SAME, 0, 0 };
  switch (operation)
    {
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
      column.kind = COLUMN_AT_CFA;
      column.value = read_factored (m, operation == CFA_OFFSET_EXTENDED_SF);
      break;
    case CFA_VAL_OFFSET:
    case CFA_VAL_OFFSET_SF:
      column.kind = COLUMN_IS_CFA;
      column.value = read_factored (m, operation == CFA_VAL_OFFSET_SF);
      break;
    case CFA_EXPRESSION:
    case CFA_VAL_EXPRESSION:
      column.kind = operation == CFA_EXPRESSION ? COLUMN_AT_EXPRESSION
                                                : COLUMN_IS_EXPRESSION;
      column.value = read_expression (m);
      break;
    case CFA_REGISTER:
      column.kind = COLUMN_IS_REGISTER;
      column.base = read_register (m);
      break;
    case CFA_UNDEFINED:
      column.kind = COLUMN_UNDEFINED;
      break;
    case CFA_RESTORE_EXTENDED:
      if (number < REGISTER_COUNT)
        column = m->initial.columns[number];
      break;
    case CFA_SAME_VALUE:
      break;
    default:
      cursor_fail (&m->in);
    }
  if (number < REGISTER_COUNT)
    m->row->columns[number] = column;
}

static void
set_cfa (struct machine *m, unsigned operation)
{
  struct column *cfa = &m->row->cfa;
  if (operation != CFA_DEF_CFA_OFFSET && operation != CFA_DEF_CFA_OFFSET_SF)
    {
      cfa->kind = COLUMN_IS_REGISTER;
      cfa->base = read_register (m);
    }
  if (operation == CFA_DEF_CFA || operation == CFA_DEF_CFA_OFFSET)
    m->cfa_offset = narrow (m, cursor_uleb (&m->in));
  else if (operation != CFA_DEF_CFA_REGISTER)
    m->cfa_offset = read_factored (m, true);
  if (cfa->kind == COLUMN_IS_REGISTER)
    cfa->value = m->cfa_offset;
}

static void
remember_or_restore (struct machine *m, bool remember)
{
  if (m->remembered_count == (remember ? MAX_REMEMBERED : 0))
    cursor_fail (&m->in);
  else if (remember)
    m->remembered[m->remembered_count++] = *m->row;
  else
    {
      *m->row = m->remembered[--m->remembered_count];
      if (m->row->cfa.kind == COLUMN_IS_REGISTER)
        m->cfa_offset = m->row->cfa.value;
    }
}

static void
run_extended (struct machine *m, unsigned operation)
{
  switch (operation)
    {
    case CFA_NOP:
    case CFA_NEGATE_RA_STATE: /* Every return address is stripped.  */
    case CFA_NEGATE_RA_STATE_WITH_PC:
      break;
    case CFA_GNU_ARGS_SIZE:
      cursor_uleb (&m->in);
      break;
    case CFA_SET_LOC:
      m->location
          = eh_frame_pointer (m->frames, &m->in, m->cie->pointer_encoding);
      break;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
      m->location += cursor_uint (&m->in, 1 << (operation - CFA_ADVANCE_LOC1))
                     * m->cie->code_factor;
      break;
    case CFA_REMEMBER_STATE:
    case CFA_RESTORE_STATE:
      remember_or_restore (m, operation == CFA_REMEMBER_STATE);
      break;
    case CFA_DEF_CFA:
    case CFA_DEF_CFA_SF:
    case CFA_DEF_CFA_REGISTER:
    case CFA_DEF_CFA_OFFSET:
    case CFA_DEF_CFA_OFFSET_SF:
      set_cfa (m, operation);
      break;
    case CFA_DEF_CFA_EXPRESSION:
      m->row->cfa.kind = COLUMN_IS_EXPRESSION;
      m->row->cfa.value = read_expression (m);
      break;
    default:
      set_column (m, operation, read_register (m));
    }
}

/* Run PROGRAM until it has passed ADDRESS.  */
static bool
run (struct machine *m, struct cursor program, uintptr_t address)
{
  m->in = program;
  while (cursor_left (&m->in) && m->location <= address)
    {
      m->row_start = m->location;
      unsigned byte = cursor_u8 (&m->in);
      unsigned operand = byte & CFA_OPERAND_MASK;
      switch (byte - operand)
        {
        case CFA_ADVANCE_LOC:
          m->location += operand * m->cie->code_factor;
          break;
        case CFA_OFFSET:
          set_column (m, CFA_OFFSET_EXTENDED, operand);
          break;
        case CFA_RESTORE:
          set_column (m, CFA_RESTORE_EXTENDED, operand);
          break;
        default:
          run_extended (m, byte);
        }
    }
  return !m->in.failed;
}

bool
row_from_fde (const struct eh_frame *frames, const struct eh_fde *fde,
              uintptr_t address, struct row *row)
{
  if (fde->cie.return_column >= REGISTER_COUNT)
    return false;
  *row = (struct row){ .return_column = fde->cie.return_column };

  /* An initializer would clear the remembered rows too.  */
  struct machine m;
  m.frames = frames;
  m.cie = &fde->cie;
  m.location = fde->start;
  m.row_start = fde->start;
  m.row = row;
  m.cfa_offset = 0;
  m.initial = *row;
  m.remembered_count = 0;
  if (!run (&m, fde->cie.program, address))
    return false;
  m.initial = *row;
  if (!run (&m, fde->program, address))
    return false;
  row->start = m.row_start;
  row->end
      = m.location > address && m.location < fde->end ? m.location : fde->end;
  return true;
}

/* The value that COLUMN gives, or the address at which it is saved.  CFA is
   NULL while the CFA itself is worked out.  */
static bool
evaluate (const struct column *column, const struct eh_frame *frames,
          struct memory *stack, const struct registers *registers,
          const uintptr_t *cfa, uintptr_t *result)
{
  switch (column->kind)
    {
    case COLUMN_AT_CFA:
    case COLUMN_IS_CFA:
      if (!cfa)
        return false;
      *result = *cfa;
      break;
    case COLUMN_IS_REGISTER:
      if (!register_get (registers, stack, column->base, result))
        return false;
      break;
    case COLUMN_AT_EXPRESSION:
    case COLUMN_IS_EXPRESSION:
      {
        struct cursor in = eh_frame_cursor (frames, column->value);
        return expression_evaluate (cursor_part (&in, cursor_uleb (&in)),
                                    registers, stack, cfa, result);
      }
    default:
      return false;
    }
  *result += column->value;
  return true;
}

bool
row_apply (const struct row *row, const struct eh_frame *frames,
           struct memory *stack, struct registers *registers)
{
  const struct registers callee = *registers;
  uintptr_t cfa;
  if (!evaluate (&row->cfa, frames, stack, &callee, NULL, &cfa))
    return false;

  register_set_value (registers, STACK_REGISTER, cfa);
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    {
      const struct column *column = &row->columns[number];
      uintptr_t value;
      if (column->kind == COLUMN_SAME)
        continue;
      if (!evaluate (column, frames, stack, &callee, &cfa, &value))
        register_forget (registers, number);
      else if (column->kind == COLUMN_AT_CFA
               || column->kind == COLUMN_AT_EXPRESSION)
        register_set_saved (registers, number, value);
      else
        register_set_value (registers, number, value);
    }
  return true;
}
