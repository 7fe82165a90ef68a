/* Walking a stack.  A walk takes no lock, does not allocate, calls no library
   and reads only through its address space, so it may run in a signal
   handler.  */

#ifndef UNWIND_WALK_H
#define UNWIND_WALK_H

#include "gmon/format.h"
#include "unwind/rules.h"

enum
{
  MAX_STACK_DEPTH = 4096
};

struct stack_frame
{
  uintptr_t address; /* Inside the running instruction, or inside the call.  */
  uintptr_t sp;      /* Its stack pointer, or a bound below it.  */
  void *object;      /* That of its code_range.  */
};

struct stack
{
  size_t depth;
  enum gmon_walk_end end;
  bool is_split; /* Its frames lie on more than one stack.  */
  struct stack_frame frames[MAX_STACK_DEPTH]; /* The innermost is first.  */
};

/* Walk from where a thread was interrupted.  VALUES are its registers, by
   their DWARF numbers.  RULES start zeroed, and serve one walk at a time.  */
void walk_interrupted (struct rule_cache *rules, struct address_space *space,
                       const uintptr_t values[REGISTER_COUNT],
                       struct stack *stack);

/* Walk from where a thread is blocked in the kernel, which tells only PC and
   SP.  */
void walk_blocked (struct rule_cache *rules, struct address_space *space,
                   uintptr_t pc, uintptr_t sp, struct stack *stack);

#endif
