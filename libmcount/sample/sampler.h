/* Starting and stopping the sampling of a thread's CPU time.  Unless a
   function says otherwise, signals are blocked, and THREAD is the calling
   thread or one that is gone.  */

#ifndef LIBMCOUNT_SAMPLER_H
#define LIBMCOUNT_SAMPLER_H

#include "libmcount/sample/handler.h"

void sampler_init (void);
void sampler_start (struct thread *thread);
void sampler_stop (struct thread *thread);

/* Charge what is known to have had no chance of a sample.  This leaves only
   the timer, until the process turns out to go on.  */
void sampler_settle (struct thread *thread);

/* The same for a thread that ends, and still has to run its destructors.  */
void sampler_wind_down (struct thread *thread);

/* Stop sampling in all threads, present and future, since a sandbox is about
   to forbid it.  */
void sampler_stop_all (void);

/* For the rest, signals need not be blocked.  */

/* The program's main is about to be called.  */
void sampler_reach_main (void);

/* Keep samples from the calling thread during a system call that they would
   disturb, and return what to give to sampler_unshield.  A sample that was due
   meanwhile is then taken, in FUNCTION and its system call NUMBER.  */
signal_set sampler_shield (void);
void sampler_unshield (signal_set shield, const void *function, int number);

/* Turn the calling thread's timer off and on again.  */
void sampler_hold_timer (bool is_held);

#endif
