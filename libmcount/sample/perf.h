/* Perf events on the calling thread's CPU time.  An event is known by its
   mapping and holds no descriptor.  Signals are blocked.  */

#ifndef LIBMCOUNT_PERF_H
#define LIBMCOUNT_PERF_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

/* An event that sends SIGNAL at the end of each period that finds the thread
   in user mode, or NULL if it is refused.  The first period begins when the
   thread's CPU clock shows *OPENED.  */
void *perf_open (int64_t period_ns, int signal, int64_t *opened);

/* An event with these ATTRIBUTES and a ring of RING_SIZE bytes; its address or
   a negated error number.  */
long perf_open_ring (struct perf_event_attr *attributes, size_t ring_size);

void perf_close (void *event, size_t ring_size);

#endif
