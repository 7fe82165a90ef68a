/* A row of DWARF's call frame table: how to get the caller's registers at one
   address.  The CFA is the caller's stack pointer before its call.  */

#ifndef UNWIND_ROW_H
#define UNWIND_ROW_H

#include "unwind/eh_frame.h"
#include "unwind/registers.h"

enum column_kind
{
  COLUMN_SAME,
  COLUMN_UNDEFINED,
  COLUMN_AT_CFA,        /* Saved at the CFA plus VALUE.  */
  COLUMN_IS_CFA,        /* The CFA plus VALUE.  */
  COLUMN_IS_REGISTER,   /* Register BASE plus VALUE.  */
  COLUMN_AT_EXPRESSION, /* VALUE is the expression's offset in its section.  */
  COLUMN_IS_EXPRESSION
};

struct column
{
  uint8_t kind;
  uint8_t base;
  int32_t value;
};

struct row
{
  struct column cfa;
  struct column columns[REGISTER_COUNT];
  unsigned return_column;
  /* From row_from_fde only: the addresses for which it holds.  */
  uint64_t start;
  uint64_t end;
};

/* Work out the row for ADDRESS from FDE, which lies in FRAMES.  */
bool row_from_fde (const struct eh_frame *frames, const struct eh_fde *fde,
                   uintptr_t address, struct row *row);

/* Turn REGISTERS into the caller's, all but the program counter.  FRAMES
   holds ROW's expressions.  */
bool row_apply (const struct row *row, const struct eh_frame *frames,
                struct memory *stack, struct registers *registers);

#endif
