/* Putting this process's stacks and CPU time into its profile.  Signals are
   blocked.  */

#ifndef LIBMCOUNT_ACCOUNTS_H
#define LIBMCOUNT_ACCOUNTS_H

#include "libmcount/objects/unwinder.h"
#include "libmcount/state/thread.h"
#include "libmcount/store/samples.h"

/* A thread that IS_BLOCKED in the runtime is waiting on the program's behalf,
   unless the stack shows nothing of the program.  */
struct place record_stack (struct writer *writer, const struct stack *stack,
                           bool is_blocked);

/* Charge time to THREAD, the calling thread, under the name that it has now.
   Return the entry.  */
gmon_ref charge_own (struct thread *thread, struct charge charge);
gmon_ref charge_own_unsampled (struct thread *thread, int64_t ns,
                               enum gmon_cause cause);

/* The same for work of the profiler's own.  */
void charge_own_work (struct thread *thread, int64_t ns);

/* The rest keep track of the CPU time that had no chance of a sample.  */

void accounts_start_file (void);

/* The sampling of THREAD begins when its CPU clock shows NOW.  */
void accounts_start_thread (const struct thread *thread, int64_t now);

/* Some thread was sampled for NS more, or they are charged in another way.  */
void accounts_cover (int64_t ns);

/* Charge what the process's CPU clock shows beyond that: its start, the starts
   and ends of threads, and threads that were never seen.  */
void accounts_close (struct writer *writer);

#endif
