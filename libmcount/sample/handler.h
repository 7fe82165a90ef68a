/* Taking a sample when a source interrupts a thread.  Signals are blocked, and
   THREAD is the calling thread.  */

#ifndef LIBMCOUNT_SAMPLE_HANDLER_H
#define LIBMCOUNT_SAMPLE_HANDLER_H

#include "libmcount/sample/kernel.h"
#include "libmcount/sample/ledger.h"
#include "libmcount/sample/ticks.h"
#include "libmcount/signals/actions.h"
#include "libmcount/state/process.h"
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
  /* Where a sample belongs that sampler_unshield lets in.  */
  uintptr_t shielded_function;
  uint32_t shielded_call;
};

/* The program waits for io_uring by code that no wrapper can shield.  */
extern bool fears_ticks;

static inline int64_t
cpu_time (void)
{
  return clock_now (CLOCK_THREAD_CPUTIME_ID);
}

static inline bool
is_sampling (void)
{
  return rates.period && is_recording ();
}

signal_taker take_sample_signal;

/* For the rest, the caller holds the sampler's lock.  */

/* The thread's time up to NOW has had its chance of a sample, or is charged in
   another way.  */
void cover_until (struct sampler *sampler, int64_t now);

/* Charge all that is owed up to NOW as unsampled.  */
void charge_gap (struct thread *thread, int64_t now, enum gmon_cause cause);

/* These are as in kernel.h, and also keep the ledger.  */
void prepare_kernel (struct thread *thread);
struct kernel_samples drain_kernel (struct thread *thread,
                                    const ucontext_t *context);

#endif
