/* Samples with the kernel's frames, for GMON_KERNEL.  A signal from an event
   that fires in the kernel would end waits and shorten reads.  So this event
   is silent: it writes each sample, with a copy of the user's stack, to a ring
   that the thread empties when it is next sampled.  Signals are blocked, and
   THREAD is the calling thread.  */

#ifndef LIBMCOUNT_SAMPLE_KERNEL_H
#define LIBMCOUNT_SAMPLE_KERNEL_H

#include "libmcount/base/perf_ring.h"
#include "libmcount/state/thread.h"

#include <ucontext.h>

struct kernel_source
{
  struct perf_ring ring; /* Its CONTROL is null while there is no event.  */
  int64_t period;
  int64_t opened; /* On the thread's CPU clock.  */
  bool is_refused;
};

/* Open the event if it is wanted and not open yet.  */
void kernel_source_start (struct kernel_source *source);
void kernel_source_stop (struct kernel_source *source);

/* Read the kernel's names if they are needed by now, and return the CPU time
   that this took.  It is long, and no sample sees it.  */
int64_t kernel_source_prepare (struct kernel_source *source);

struct kernel_samples
{
  int64_t ns;
  bool are_all; /* No time in the kernel is missing from them.  */
};

/* Charge the samples in the ring, or drop them while recording is off.
   CONTEXT is where a signal has interrupted the thread, or null.  */
struct kernel_samples kernel_source_drain (struct kernel_source *source,
                                           struct thread *thread,
                                           const ucontext_t *context);

void kernel_source_forget_parent (void);

#endif
