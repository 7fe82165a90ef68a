/* Putting this process's stacks and CPU time into its profile.  Signals are
   blocked.  */

#ifndef LIBMCOUNT_ACCOUNTS_H
#define LIBMCOUNT_ACCOUNTS_H

#include "libmcount/objects/unwinder.h"
#include "libmcount/store/samples.h"

/* A thread that IS_BLOCKED in the runtime is waiting on the program's behalf,
   unless the stack shows nothing of the program.  */
struct place record_stack (struct writer *writer, const struct stack *stack,
                           bool is_blocked);

void accounts_start_file (void);

/* Charge what the process's CPU clock shows beyond all charges: the ends of
   threads, and threads that were never seen.  */
void accounts_close (struct writer *writer);

#endif
