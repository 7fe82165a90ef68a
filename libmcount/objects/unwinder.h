/* Walking the stacks of this process.  Everything here may run in a signal
   handler.  The caller has all signals blocked.  */

#ifndef LIBMCOUNT_OBJECTS_UNWINDER_H
#define LIBMCOUNT_OBJECTS_UNWINDER_H

#include "libmcount/base/own_memory.h"
#include "unwind/walk.h"

/* What one walking thread remembers between walks.  Zeroed memory is a valid
   unwinder.  The objects in its stacks are struct objects.  */
struct unwinder
{
  uintptr_t top;
  uintptr_t known_low; /* The part of its stack that is known to be there.  */
  uintptr_t known_high;
  struct rule_cache rules;
  uint8_t stack_window[WINDOW_SIZE];
  uint8_t code_window[WINDOW_SIZE];
};

struct object;

/* If not null, this is called after each walk, and may rewrite STACK.  MEMORY
   is what the walk has read the stack through.  */
extern void (*after_walk) (struct stack *stack, struct own_memory *memory);

/* If not null, this is given the SIZE BYTES that a walk has read at ADDRESS,
   and undoes in them what the runtime has changed in the code.  */
extern void (*restore_code) (uintptr_t address, uint8_t *bytes, size_t size);

/* Add the unwind data that is only in OBJECT's file to its tables, once.  A
   walk does so when it first meets code that they do not describe.  */
void read_file_tables (struct object *object);

/* Tell UNWINDER that it now serves the calling thread, whose outermost
   frames lie at TOP, or at a place unknown if TOP is 0.  Cached rules stay. */
void unwinder_set_stack (struct unwinder *unwinder, uintptr_t top);

/* Walk the calling thread's stack from where a signal interrupted it.  */
void unwind_context (struct unwinder *unwinder, const ucontext_t *context,
                     struct stack *stack);

/* Walk a COPY of a stack of this process, from registers with these VALUES.
   The walk is cut where the copy ends.  */
void unwind_copy (struct unwinder *unwinder,
                  const uintptr_t values[REGISTER_COUNT], struct memory *copy,
                  struct stack *stack);

/* Walk the stack of another thread, blocked in the kernel.  It may wake or end
   meanwhile: that makes the result meaningless, but never a fault.  */
void unwind_blocked (struct unwinder *unwinder, uintptr_t pc, uintptr_t sp,
                     struct stack *stack);

#endif
