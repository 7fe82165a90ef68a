/* The thread that, with GMON_CLOCK=wall, watches the others while they are off
   their cores.  Without that setting these functions do nothing.  Callers have
   signals blocked.  */

#ifndef LIBMCOUNT_OBSERVER_H
#define LIBMCOUNT_OBSERVER_H

#include "libmcount/state/thread.h"

void observer_start (void);

/* End it and wait until the kernel has forgotten it; false if it was not
   running.  */
bool observer_stop (void);

/* Have it make the system call, number first, with which the caller has just
   changed its privileges.  If it cannot, it ends.  */
void observer_repeat (const long call[6]);

/* Have it open what it needs before the caller loses the right to.  */
void observer_prepare (void);

/* THREAD is the calling thread, and new.  */
void observer_begin_thread (struct thread *thread);

/* THREAD is about to end, by itself or with the process.  */
void observer_settle (struct thread *thread);

/* Have it look at the threads at once.  Signals need not be blocked.  */
void observer_look_now (void);

/* The same, but only if it has slowed down because all threads were asleep.
   A thread calls this when it does something new.  */
void observer_rouse (void);

void observer_forget_parent (void);

#endif
