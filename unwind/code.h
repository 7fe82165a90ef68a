/* What machine code tells about its frames, where unwind data does not.  Each
   answer takes bounded time.  */

#ifndef UNWIND_CODE_H
#define UNWIND_CODE_H

#include "unwind/row.h"

/* Whether a call ends at ADDRESS.  *TARGET is 0 for an indirect one.  */
bool code_follows_call (struct memory *code, uintptr_t address,
                        uintptr_t *target);

/* Whether ADDRESS is in the code that a signal handler returns to.  */
bool code_is_signal_return (struct memory *code, uintptr_t address);

/* Whether ADDRESS only leads on to another function, as a PLT entry does.  */
bool code_is_stub (struct memory *code, uintptr_t address);

/* Whether the function at START begins by lowering the stack pointer.  */
bool code_opens_frame (struct memory *code, uintptr_t start);

/* Whether ENTRY is code that the kernel starts, and ADDRESS is part of it.  */
bool code_is_startup (struct memory *code, uintptr_t entry, uintptr_t address);

/* Whether the code at the return address PC looks like musl's that starts
   main or a thread: it has called through a pointer, and ends by passing the
   result to a function.  */
bool code_passes_result_on (struct memory *code, uintptr_t pc);

/* If the code at PC goes straight on to leave its function, which lies from
   START to END, the registers that it no longer loads; otherwise none.  */
register_set code_restored_registers (struct memory *code, uintptr_t start,
                                      uintptr_t end, uintptr_t pc);

/* Work out the row for PC, if the code there is about to point the frame
   pointer at its frame record.  */
bool code_trace_prologue (struct memory *code, uintptr_t pc, struct row *row);

/* Whether one of the instructions from START up to PC sets the stack pointer
   or the frame pointer.  */
bool code_changes_frame (struct memory *code, uintptr_t start, uintptr_t pc);

/* Whether anything between START and PC looks like an instruction that points
   the frame pointer at the stack.  */
bool code_has_frame_setup (struct memory *code, uintptr_t start, uintptr_t pc);

/* What a trace finds, from the least to the most.  */
enum trace
{
  TRACE_NO_RETURN,
  TRACE_OPAQUE,        /* A return, by means that are not understood.  */
  TRACE_FRAME_POINTER, /* Such a return, through the current frame record.  */
  TRACE_ROW
};

/* Work out the row for PC by following the code from there to a return, along
   paths of at most STEPS instructions.  */
enum trace code_trace (struct memory *code, uintptr_t pc, bool follows_call,
                       unsigned steps, struct row *row);

/* How far the frame pointer lies above the stack pointer at PC, in the
   function from START to END; false unless that is fixed.  */
bool code_frame_size (struct memory *code, uintptr_t start, uintptr_t end,
                      uintptr_t pc, uint32_t *size);

#endif
