/* The alternate signal stack.  A thread may have too little stack left for a
   sample, so each has an alternate one: the program's if it has set one that
   can hold a signal, otherwise ours, which the program does not see.  */

#ifndef LIBMCOUNT_SIGNALS_STACK_H
#define LIBMCOUNT_SIGNALS_STACK_H

#include <signal.h>
#include <stdbool.h>

/* Handlers of the program's with SA_ONSTACK run on it too.  It is smaller
   where address space is limited.  */
#define SIGNAL_STACK_SIZE (256 << 10)

/* What taking a sample may need.  */
#define WORK_STACK_SIZE (64 << 10)

struct signal_stack
{
  stack_t ours;
  stack_t theirs; /* What the program sees while ours is installed.  */
  char *work_top; /* Of a spare stack of WORK_STACK_SIZE bytes.  */
};

/* Signals are blocked for these.  */
void signal_stack_install (struct signal_stack *stack);

/* sigaltstack; return 0 or a negated error number.  */
long signal_stack_change (struct signal_stack *stack, const stack_t *wanted,
                          stack_t *old);

/* In a handler, call FUNCTION with WORK_STACK_SIZE bytes of stack: on CURRENT,
   the thread's alternate stack, if that has so many left.  */
void signal_stack_work (const struct signal_stack *stack,
                        const stack_t *current, void (*function) (void *),
                        void *argument);

#endif
