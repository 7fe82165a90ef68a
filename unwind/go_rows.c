#include "unwind/go_rows.h"

#include "unwind/effects.h"
#include "unwind/sections.h"

enum
{
  WORD = sizeof (uintptr_t),
  /* Where Go's record of a goroutine has the top of its stack.  */
  GOROUTINE_TOP = WORD,
  /* On x86-64, asmcgocall loads that record into %rdi after its call.  */
  GOROUTINE_REGISTER = 5,
  RELOAD_REACH = 4
};

/* Goroutines and threads start in these, or leave their goroutine for the
   thread's own stack.  Older tables mark none of them.  */
static bool
is_root (const struct go_function *function)
{
  static const char names[][20]
      = { "runtime.goexit", "runtime.mstart",    "runtime.rt0_go",
          "runtime.mcall",  "runtime.morestack", "runtime.systemstack" };
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (is_named (function->name, names[i]))
      return true;
  return function->flags & GO_TOP_FRAME;
}

/* A frame of DEPTH bytes.  Go keeps no register across a call but the frame
   pointer, which it saves just below the return address.  */
static void
describe_frame (struct row *row, int32_t depth)
{
  int32_t link = CALL_PUSHES ? -WORD : -depth;
  *row = (struct row){ .cfa = { COLUMN_IS_REGISTER, STACK_REGISTER,
                                depth + CALL_PUSHES },
                       .return_column = RETURN_REGISTER };
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    if (is_kept (number) && number != FRAME_REGISTER
        && number != RETURN_REGISTER)
      row->columns[number].kind = COLUMN_UNDEFINED;
  if (link)
    row->columns[RETURN_REGISTER] = (struct column){ COLUMN_AT_CFA, 0, link };
  if (depth)
    row->columns[FRAME_REGISTER]
        = (struct column){ COLUMN_AT_CFA, 0, link - WORD };
}

/* asmcgocall leaves two words on C's stack, and the first thing that it loads
   from there after the call at PC shows where they are.  */
static bool
find_slot (struct memory *code, uintptr_t pc, uint8_t *slot)
{
  struct instruction it = { .next = pc };
  for (unsigned n = 0; n < RELOAD_REACH && decode (code, it.next, &it); n++)
    if (it.move_count && it.moves->kind == MOVE_LOAD
        && it.moves->base == STACK_REGISTER)
      {
        *slot = it.moves->offset
                - (it.moves->number == GOROUTINE_REGISTER ? WORD : 0);
        return true;
      }
  return false;
}

/* Mend ROW for a function that may have left its stack since START.  */
static enum go_frame
follow_switch (struct memory *code, uintptr_t start, uintptr_t pc,
               int32_t depth, struct row *row)
{
  struct instruction it = { .next = start };
  struct effects effects;
  struct origin entry = { ORIGIN_SUM, STACK_REGISTER, 0 };
  int64_t distance;
  effects_start (&effects);
  while (it.next < pc && decode (code, it.next, &it))
    effects_add (&effects, &it);
  if (origin_distance (effects.registers[FRAME_REGISTER], entry, &distance))
    {
      row->cfa = (struct column){ COLUMN_IS_REGISTER, FRAME_REGISTER,
                                  (int32_t)distance + CALL_PUSHES };
      return GO_FRAME_ROW;
    }
  return origin_distance (effects.registers[STACK_REGISTER], entry, &distance)
                 && distance == depth
             ? GO_FRAME_ROW
             : GO_FRAME_OPAQUE;
}

enum go_frame
go_row (const struct unwind_tables *tables, struct memory *code, uintptr_t pc,
        bool is_running, struct row *row, uint8_t *slot)
{
  const struct go_table *table = unwind_tables_go (tables);
  uint64_t address = pc - !is_running - tables->bias;
  struct go_function function;
  if (!table || !go_function_around (table, address, &function))
    return GO_FRAME_NONE;
  if (is_root (&function))
    return GO_FRAME_ROOT;
  int32_t depth = go_value_at (table, &function, function.depths, address);
  if (depth < 0 || depth > INT32_MAX / 2)
    return GO_FRAME_NONE;
  describe_frame (row, depth);
  if (is_named (function.name, "runtime.asyncPreempt")
      || is_named (function.name, "runtime.sigpanic"))
    return CALL_PUSHES ? GO_FRAME_INTERRUPTS : GO_FRAME_ROOT;
  if (CALL_PUSHES > 0 && !is_running
      && is_named (function.name, "runtime.asmcgocall"))
    return find_slot (code, pc, slot) ? GO_FRAME_CALLS_C : GO_FRAME_OPAQUE;
  return function.flags & GO_WRITES_SP ? follow_switch (
             code, function.entry + tables->bias, pc, depth, row)
                                       : GO_FRAME_ROW;
}

/* The goroutine's stack can move while C calls back into Go, so the first word
   is a distance from its top.  Without a goroutine it is an address.  */
bool
go_own_stack (struct memory *stack, uintptr_t slot, uintptr_t *sp)
{
  uintptr_t goroutine, top;
  if (!memory_word (stack, slot, sp)
      || !memory_word (stack, slot + WORD, &goroutine))
    return false;
  if (!goroutine)
    return true;
  if (!memory_word (stack, goroutine + GOROUTINE_TOP, &top))
    return false;
  *sp = top - *sp;
  return true;
}
