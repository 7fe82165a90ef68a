/* Waits for io_uring.  The kernel runs a thread's CPU timer inside them, and
   its signal would end the wait, often without even an error to show for it.
   So the signal is kept back until the wait is over.  */

#ifndef LIBMCOUNT_WRAP_RINGS_H
#define LIBMCOUNT_WRAP_RINGS_H

#include "libmcount/sample/sampler.h"

/* Call libc's REAL function syscall with ARGUMENTS, which begin with
   SYS_io_uring_enter.  */
long enter_ring (void *real, const long arguments[7]);

#endif
