/* The alternate signal stack.  The kernel always has ours, so a sample needs
   no room on the thread's stack and never writes to one that the program has
   set, which may be stale.  The program sees its own, and its handlers are
   moved to where they would have run.  Signals are blocked.  */

#ifndef LIBMCOUNT_SIGNALS_STACK_H
#define LIBMCOUNT_SIGNALS_STACK_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

/* What taking a sample may need.  */
#define WORK_STACK_SIZE (88 << 10)

/* The rest holds the kernel's frames: a sample's, and a SIGBUS on top.  */
#define SIGNAL_STACK_SIZE (WORK_STACK_SIZE + (40 << 10))

struct signal_stack
{
  stack_t ours;
  stack_t theirs;
};

void signal_stack_install (struct signal_stack *stack);

/* Give the kernel the program's stack for good.  */
void signal_stack_remove (struct signal_stack *stack);

/* sigaltstack; return 0 or a negated error number.  */
long signal_stack_change (struct signal_stack *stack, const stack_t *wanted,
                          stack_t *old);

/* Copy the kernel's signal frame, which starts at FRAME and holds CONTEXT, to
   where a handler would have found it, and return how far that is.  STACK is
   null in a thread that has none of ours.  */
ptrdiff_t signal_stack_move_frame (const struct signal_stack *stack,
                                   char *frame, ucontext_t *context,
                                   bool wants_alternate_stack);

/* Whether the program's stack is to be given up while a handler runs.  */
bool signal_stack_disarms (const struct signal_stack *stack);

/* In a handler, call FUNCTION with WORK_STACK_SIZE bytes of stack.  CURRENT is
   the kernel's alternate stack, which a raw system call may have changed.  */
void signal_stack_work (const struct signal_stack *stack,
                        const stack_t *current, void (*function) (void *),
                        void *argument);

#endif
