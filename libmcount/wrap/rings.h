/* Waits for io_uring.  The kernel runs a thread's CPU timer inside them, and
   its signal would end the wait, often without even an error to show for it.
   So the signal is kept back until the wait is over.  */

#ifndef LIBMCOUNT_WRAP_RINGS_H
#define LIBMCOUNT_WRAP_RINGS_H

#include "libmcount/sample/sampler.h"

/* Make CALL, which is SYS_io_uring_enter and its six arguments, through libc's
   REAL function syscall.  */
long enter_ring (void *real, const long call[7]);

#endif
