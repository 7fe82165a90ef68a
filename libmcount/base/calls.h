/* What each CPU's calls.S provides.  */

#ifndef LIBMCOUNT_BASE_CALLS_H
#define LIBMCOUNT_BASE_CALLS_H

/* Start a thread or process that calls WORK and then exits.  With a null
   STACK_TOP it uses the caller's stack.  TID is both of clone's pointers to a
   thread id.  */
long arch_clone (unsigned long flags, void *stack_top, int *tid,
                 void (*work) (void *), void *argument);

void arch_call_on_stack (void (*work) (void *), void *argument,
                         void *stack_top);

#endif
