/* Walking a stack.  Everything here may run in a signal handler: it takes no
   lock, does not allocate and checks every read.  The caller has all signals
   blocked.  */

#ifndef UNWIND_UNWIND_H
#define UNWIND_UNWIND_H

#include "gmon/format.h"
#include "unwind/rules.h"

#include <stddef.h>
#include <ucontext.h>

enum
{
  MAX_STACK_DEPTH = 4096
};

struct stack_frame
{
  uintptr_t address; /* Inside the running instruction, or inside the call.  */
  struct object *object; /* NULL for code in no object.  */
};

struct stack
{
  size_t depth;
  enum gmon_walk_end end;
  struct stack_frame frames[MAX_STACK_DEPTH]; /* The innermost is first.  */
};

/* What one walking thread remembers between walks.  Zeroed memory is a valid
   unwinder.  */
struct unwinder
{
  uintptr_t top;
  uintptr_t known_low; /* The part of its stack that is known to be there.  */
  uintptr_t known_high;
  struct rule_cache rules;
  uint8_t stack_window[WINDOW_SIZE];
  uint8_t code_window[WINDOW_SIZE];
};

/* Tell UNWINDER that it now serves the calling thread, whose outermost
   frames lie at TOP, or at a place unknown if TOP is 0.  Cached rules stay. */
void unwinder_set_stack (struct unwinder *unwinder, uintptr_t top);

/* Walk the calling thread's stack from where a signal interrupted it.  */
void unwind_context (struct unwinder *unwinder, const ucontext_t *context,
                     struct stack *stack);

/* Walk the stack of another thread, blocked in the kernel, of which only PC
   and SP are known.  It may wake or end meanwhile: that makes the result
   meaningless, but never a fault.  This may open a pipe for a moment.  */
void unwind_blocked (struct unwinder *unwinder, uintptr_t pc, uintptr_t sp,
                     struct stack *stack);

#endif
