/* Sampling a thread's CPU time.  A timer on its CPU clock fires at most once a
   kernel tick, but also for time in the kernel; a perf event reaches any rate,
   but only in user mode.  Whatever fires, the thread's CPU clock decides what
   the sample weighs.  Signals are blocked, and THREAD is the calling thread
   unless it is gone.  */

#ifndef LIBMCOUNT_SAMPLER_H
#define LIBMCOUNT_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

struct thread;

struct sampler
{
  /* Readings of the thread's clocks.  */
  int64_t started;
  int64_t charged;
  int64_t recorded; /* When recording was last seen to be on.  */
  int64_t walked;   /* When the perf event last took a sample.  */
  int64_t system_ticks;
  int64_t pace; /* The time that recent stacks want between samples.  */
  void *event;
  int timer;
  unsigned ticks;
  bool has_timer;
  bool timer_only;
  bool has_sample;
  bool suspended;
};

void sampler_init (void);
void sampler_start (struct thread *thread);
void sampler_stop (struct thread *thread);

/* Charge the time since the last sample.  */
void sampler_settle (struct thread *thread);

/* Settle, and leave only the timer for the thread's destructors.  */
void sampler_wind_down (struct thread *thread);

#endif
