/* Sampling a thread's CPU time.  Unless a function says otherwise, signals are
   blocked, and THREAD is the calling thread or one that is gone.  */

#ifndef LIBMCOUNT_SAMPLER_H
#define LIBMCOUNT_SAMPLER_H

#include "libmcount/sample/kernel.h"
#include "libmcount/sample/ledger.h"
#include "libmcount/sample/ticks.h"
#include "libmcount/state/thread.h"

/* Older headers lack it; the number is the same on every CPU.  */
#ifndef SYS_io_uring_enter
#define SYS_io_uring_enter 426
#endif

struct sampler
{
  struct lock lock;
  bool is_started;
  bool has_rested; /* The readings below are from before a pause.  */
  /* The thread is ending, and what no sample covers from here on is charged as
     its end.  So the next sample must not make up for other lives.  */
  bool is_settled;
  struct sources sources;
  struct kernel_source kernel;
  struct ledger ledger;
  struct tick_counts ticks;
  /* Why some of the time has no chance of a sample, if that is known.  */
  enum gmon_cause gap_cause;
  /* Points on the thread's CPU clock.  */
  int64_t started;
  int64_t covered;  /* What accounts_cover has been told of.  */
  int64_t recorded; /* When recording was last seen to be on.  */
  int64_t pace;     /* The time that recent stacks want between samples.  */
  int64_t skipped;  /* What the event has fired for since its last sample.  */
  uintptr_t shielded_function;
};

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
   meanwhile is then taken, in FUNCTION.  */
signal_set sampler_shield (void);
void sampler_unshield (signal_set shield, const void *function);

/* Turn the calling thread's timer off and on again.  */
void sampler_hold_timer (bool is_held);

#endif
