#include "libmcount/sample/sampler.h"

#include "libmcount/sample/accounts.h"
#include "libmcount/sample/credit.h"
#include "libmcount/sample/observer.h"
#include "libmcount/signals/stack.h"
#include "libmcount/state/run.h"
#include "libmcount/store/store.h"

static bool is_stopped;

/* The first perf event on an idle machine can take 13 ms to open, which a
   short command should not pay.  Later programs wait only for main: the loader
   is mostly in the kernel, where an event loses its aim.  */
static bool
deserves_event (const struct thread *thread)
{
  if (thread->tid != (int)process_record->pid)
    return credit_spend (LIFE_OF_THREAD);
  if (process_generation > 1)
    return credit_spend (LIFE_OF_CHILD);
  return !run.is_first && run.has_reached_main;
}

static void
start_sources (struct thread *thread, int64_t now)
{
  struct sampler *sampler = thread->sampler;
  struct sources *sources = &sampler->sources;
  bool fears = LOAD (fears_ticks);
  sources->signal = thread->sample_signal;
  if (!fears)
    timer_start (sources, thread->tid, now);
  sampler->has_rested = sources->is_resting;
  if (event_is_wanted (sources)
      && (!sources->has_timer || (is_sampling () && deserves_event (thread))))
    event_start (sources, now);
  if (is_sampling ())
    kernel_source_start (&sampler->kernel);
  sampler->gap_cause = sources->has_timer ? GMON_CAUSE_UNKNOWN
                       : fears            ? GMON_CAUSE_IO_URING
                                          : GMON_CAUSE_NO_SOURCE;
}

static bool
has_source (const struct sampler *sampler)
{
  return sampler->sources.has_timer || sampler->sources.event;
}

/* From NOW on the thread has no chance of a sample, for this CAUSE.  */
static void
stop_sources (struct sampler *sampler, int64_t now, enum gmon_cause cause)
{
  if (has_source (sampler))
    sampler->ledger.charged = now;
  sampler->gap_cause = cause;
  timer_stop (&sampler->sources);
  event_stop (&sampler->sources);
  kernel_source_stop (&sampler->kernel);
}

static void
follow_signal (void)
{
  struct thread *thread = current_thread;
  struct sampler *sampler = thread->sampler;
  lock_take (&sampler->lock);
  int64_t now = cpu_time ();
  if (sampler->is_started && !LOAD (is_stopped))
    {
      if (!has_source (sampler))
        charge_gap (thread, now, sampler->gap_cause);
      stop_sources (sampler, now, GMON_CAUSE_BLOCKED_SIGNAL);
      if (sampler->sources.signal)
        signals_drop_samples (sampler->sources.signal);
      read_tick (&sampler->ticks, NULL);
      if (!thread->holds_sample_signal)
        start_sources (thread, now);
    }
  lock_release (&sampler->lock);
}

static void
follow_recording (void)
{
  observer_look_now ();
  if (!is_sampling ())
    return;
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    if (LOAD (thread->sampler->sources.is_resting)
        && EXCHANGE (thread->sampler->sources.is_resting, false))
      timer_wake (&thread->sampler->sources,
                  clock_now (thread_clock (thread->tid, EXACT_CPU_TIME)));
}

void
sampler_init (void)
{
  sources_init ();
  on_sample_signal_change = follow_signal;
  on_recording_change = follow_recording;
  signals_claim_for_samples (take_sample_signal);
}

void
sampler_start (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  int64_t now = thread->sample_signal && own_store.header ? cpu_time () : -1;
  lock_take (&sampler->lock);
  *sampler = (struct sampler){ .lock = sampler->lock,
                               .is_started = now >= 0,
                               .gap_cause = GMON_CAUSE_SANDBOX,
                               .started = now,
                               .ledger.charged = now,
                               .covered = now,
                               .recorded = now };
  if (sampler->is_started && !LOAD (is_stopped))
    {
      read_tick (&sampler->ticks, NULL);
      if (thread->holds_sample_signal)
        sampler->gap_cause = GMON_CAUSE_BLOCKED_SIGNAL;
      else
        start_sources (thread, now);
      prepare_kernel (thread);
      /* An event must not pay for the next with the time of its opening.  */
      if (sampler->sources.event)
        sampler->started = cpu_time ();
    }
  if (sampler->is_started)
    accounts_start_thread (thread, now);
  lock_release (&sampler->lock);
}

void
sampler_stop (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  lock_take (&sampler->lock);
  stop_sources (sampler, 0, GMON_CAUSE_UNKNOWN);
  sampler->is_started = false;
  lock_release (&sampler->lock);
}

void
sampler_stop_all (void)
{
  __atomic_store_n (&is_stopped, true, __ATOMIC_SEQ_CST);
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    {
      struct sampler *sampler = thread->sampler;
      lock_take (&sampler->lock);
      stop_sources (sampler, sampler->covered, GMON_CAUSE_SANDBOX);
      lock_release (&sampler->lock);
    }
}

static void
drain_last (void *pointer)
{
  struct thread *thread = pointer;
  prepare_kernel (thread);
  drain_kernel (thread, NULL);
  kernel_source_stop (&thread->sampler->kernel);
}

/* The rest of a period is no gap: other lives make up for it.  */
static void
settle (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  if (sampler->kernel.ring.control)
    signal_stack_work (thread->signal_stack, &(stack_t){ 0 }, drain_last,
                       thread);
  int64_t now = sampler->is_started ? cpu_time () : -1;
  if (now < 0)
    return;
  int64_t owed = now - sampler->ledger.charged;
  if (sampler->gap_cause && (!has_source (sampler) || owed > rates.period))
    charge_gap (thread, now, sampler->gap_cause);
  else if (now - sampler->covered > 2 * rates.period
           && pending_signals () & only_signal (sampler->sources.signal))
    charge_gap (thread, now, GMON_CAUSE_BLOCKED_SIGNAL);
  else if (owed > 3 * ledger_grain ())
    charge_gap (thread, now, GMON_CAUSE_WITHHELD);
  cover_until (sampler, now);
  sampler->is_settled = true;
}

static void
earn_credit (const struct sampler *sampler, enum life life)
{
  if (sampler->is_started)
    credit_earn (life, greater (sampler->covered - sampler->started, 0));
}

/* THREAD ends with the process, at some point of its period.  */
static void
cover_other (struct thread *thread)
{
  int64_t now = clock_now (thread_clock (thread->tid, EXACT_CPU_TIME));
  if (now >= 0 && has_source (thread->sampler)
      && now - LOAD (thread->sampler->covered) < 10 * ledger_grain ())
    cover_until (thread->sampler, now);
}

void
sampler_settle (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  lock_take (&sampler->lock);
  settle (thread);
  earn_credit (sampler, LIFE_OF_CHILD);
  event_stop (&sampler->sources);
  if (sampler->sources.signal && !LOAD (is_stopped))
    signals_drop_samples (sampler->sources.signal);
  lock_release (&sampler->lock);
  for (struct thread *each = all_threads (); each; each = each->next)
    if (LOAD (each->state) == THREAD_RUNNING)
      {
        observer_settle (each);
        if (each != thread)
          cover_other (each);
      }
}

void
sampler_wind_down (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  lock_take (&sampler->lock);
  settle (thread);
  earn_credit (sampler, LIFE_OF_THREAD);
  event_stop (&sampler->sources);
  sampler->sources.is_event_refused = true;
  lock_release (&sampler->lock);
  observer_settle (thread);
}

void
sampler_reach_main (void)
{
  struct thread *thread = current_thread;
  if (!thread || run.is_first)
    return;
  struct sampler *sampler = thread->sampler;
  signal_set mask = lock_begin (&sampler->lock);
  if (sampler->sources.has_timer && event_is_wanted (&sampler->sources)
      && is_sampling ())
    event_start (&sampler->sources, cpu_time ());
  lock_end (&sampler->lock, mask);
}

signal_set
sampler_shield (void)
{
  signal_set own = own_sample_signal () & claimed_signals;
  return own && current_thread ? own & ~change_signal_mask (SIG_BLOCK, own)
                               : 0;
}

static void
blame (const void *function, int number)
{
  if (!current_thread)
    return;
  current_thread->sampler->shielded_call = number;
  STORE (current_thread->sampler->shielded_function, (uintptr_t)function);
}

void
sampler_unshield (signal_set shield, const void *function, int number)
{
  if (!shield)
    return;
  blame (function, number);
  change_signal_mask (SIG_UNBLOCK, shield);
  blame (NULL, 0);
}

void
sampler_hold_timer (bool is_held)
{
  if (!current_thread)
    return;
  struct sampler *sampler = current_thread->sampler;
  signal_set mask = lock_begin (&sampler->lock);
  if (is_held)
    timer_hold (&sampler->sources);
  else if (LOAD (sampler->sources.is_resting))
    timer_rest (&sampler->sources);
  else if (sampler->sources.has_timer)
    timer_wake (&sampler->sources, cpu_time ());
  lock_end (&sampler->lock, mask);
}
