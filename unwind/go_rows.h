/* How to step out of a Go function, which has no FDE.  */

#ifndef UNWIND_GO_ROWS_H
#define UNWIND_GO_ROWS_H

#include "unwind/row.h"
#include "unwind/search_table.h"

enum go_frame
{
  GO_FRAME_NONE, /* The code is not Go's.  */
  GO_FRAME_OPAQUE,
  GO_FRAME_ROOT,
  GO_FRAME_ROW,
  GO_FRAME_INTERRUPTS, /* A signal handler has made up the call to it.  */
  /* It has called C on another stack.  The row holds for the stack pointer
     that go_own_stack gives.  */
  GO_FRAME_CALLS_C
};

/* Work out the row for PC, which is a return address unless IS_RUNNING.  For
   GO_FRAME_CALLS_C, set *SLOT.  */
enum go_frame go_row (const struct unwind_tables *tables, struct memory *code,
                      uintptr_t pc, bool is_running, struct row *row,
                      uint8_t *slot);

/* Read where the goroutine's stack ends, from the words at SLOT of C's.  */
bool go_own_stack (struct memory *stack, uintptr_t slot, uintptr_t *sp);

#endif
