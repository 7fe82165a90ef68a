/* Giving each thread a struct thread, and starting and stopping its sampling.
 */

#ifndef LIBMCOUNT_LIFE_THREADS_H
#define LIBMCOUNT_LIFE_THREADS_H

#include "libmcount/state/thread.h"

/* Some loaders reset the first thread's variables after relocation.  */
void thread_restore_first (void);

/* For the rest, signals are blocked.  *MASK is the mask that the caller will
   restore, from which the claimed signals are taken.  */

/* Set up the calling thread, whose start no wrapper saw.  */
void thread_adopt (signal_set *mask);

/* Set a struct aside for a new thread, which calls thread_begin with it.  */
struct thread *thread_reserve (void);
void thread_unreserve (struct thread *thread);
void thread_begin (struct thread *thread, signal_set *mask);

/* THREAD, the caller, is about to end; its struct is reused once it has.  */
void thread_wind_down (struct thread *thread);

/* A sandbox is about to forbid what a signal handler of ours needs.  End the
   sampling of all threads and children, and leave every signal to the program.
 */
void sampling_stop_for_good (signal_set *mask);

void threads_forget_parent (void);
void thread_continue_in_child (void);

#endif
