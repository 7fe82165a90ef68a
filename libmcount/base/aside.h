/* Threads of the runtime's own, which libc does not know.  Each has its own
   table of descriptors: a number that the runtime opened in the program's
   table could be closed and reused by another thread at any moment.  They
   must not touch thread-local storage.  The caller has signals blocked.  */

#ifndef LIBMCOUNT_ASIDE_H
#define LIBMCOUNT_ASIDE_H

#include <stdbool.h>

/* Call WORK on such a thread and wait for its result, or for an error.  */
long run_aside (long (*work) (void *), void *argument);

/* Start such a thread, which is to call leave_descriptors first.  *TID holds
   its id until it ends; then it is cleared and woken as a futex.  */
long start_aside (void (*work) (void *), void *stack_top, int *tid);

bool leave_descriptors (void);

/* Start a thread that does nothing, and wait until it is gone.  */
bool can_start_thread (void);

/* arch_clone, unless a sandbox or Valgrind forbids it.  */
long start_clone (unsigned long flags, void *stack_top, int *tid,
                  void (*work) (void *), void *argument);

#endif
