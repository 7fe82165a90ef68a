/* For the wrapper of syscall.  */

#ifndef LIBMCOUNT_WRAP_ACTIONS_H
#define LIBMCOUNT_WRAP_ACTIONS_H

#include <signal.h>
#include <stdbool.h>

/* Whether the calling thread has the runtime's alternate stack.  */
bool has_our_signal_stack (void);

/* sigaltstack for such a thread, which sets the errno of CALLER's libc.  */
int change_signal_stack (const stack_t *wanted, stack_t *old,
                         const void *caller);

#endif
