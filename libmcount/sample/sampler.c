#include "libmcount/sample/sampler.h"

#include "libmcount/objects/objects.h"
#include "libmcount/objects/title.h"
#include "libmcount/sample/accounts.h"
#include "libmcount/sample/ledger.h"
#include "libmcount/sample/observer.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/stack.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/store.h"
#include "libmcount/store/switch.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

/* A pause of less CPU time leaves the sources running.  */
#define SHORT_PAUSE (100 * MILLISECOND)

/* A deep stack takes longer to walk than a short period lasts, which would
   starve the program.  So each frame puts off the next sample by this many
   nanoseconds; even the deepest stack then allows the default rate.  */
#define PACE_PER_FRAME 200

/* A perf event costs more than a very short thread does.  So a new thread gets
   one at once only while the lives of earlier threads have paid for it, and
   otherwise starts with the timer.  That is coarser, but has no bias.  */
#define PRICE_OF_EVENT MILLISECOND
#define MOST_CREDIT (256 * PRICE_OF_EVENT)
static int64_t credit = MOST_CREDIT;

static bool is_stopped;

/* The program waits for io_uring by code that no wrapper can shield.  */
static bool fears_ticks;

struct interruption
{
  struct thread *thread;
  const ucontext_t *context;
  bool is_tick;
  int64_t time;
};

static int64_t
cpu_time (void)
{
  return clock_now (CLOCK_THREAD_CPUTIME_ID);
}

static bool
is_sampling (void)
{
  return rates.period && is_recording ();
}

static void
cover (struct sampler *sampler, int64_t now)
{
  accounts_cover (now - EXCHANGE (sampler->covered, now));
}

static void
prepare_kernel (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  int64_t ns = kernel_source_prepare (&sampler->kernel);
  if (ns <= 0)
    return;
  if (is_sampling ())
    charge_own_work (thread, ns);
  sampler->ledger.charged += ns;
  read_tick (&sampler->ticks, NULL);
}

static struct kernel_samples
drain_kernel (struct thread *thread, const ucontext_t *context)
{
  struct kernel_samples samples
      = kernel_source_drain (&thread->sampler->kernel, thread, context);
  thread->sampler->ledger.charged += samples.ns;
  return samples;
}

/* Charge all that is owed up to NOW as unsampled.  */
static void
charge_gap (struct thread *thread, int64_t now, enum gmon_cause cause)
{
  struct sampler *sampler = thread->sampler;
  if (now > sampler->ledger.charged && is_sampling () && !sampler->has_rested)
    charge_own_unsampled (thread, now - sampler->ledger.charged, cause);
  sampler->ledger.charged = now;
}

/* The pace falls slowly, so that a sample's weight does not follow from the
   stack before it.  */
static struct place
locate (const struct interruption *now)
{
  struct thread *thread = now->thread;
  struct sampler *sampler = thread->sampler;
  struct stack *stack = thread->stack;
  unwind_context (thread->unwinder, now->context, stack);
  sampler->pace = greater ((int64_t)stack->depth * PACE_PER_FRAME,
                           sampler->pace - sampler->pace / 16);
  if (sampler->shielded_function && stack->depth)
    {
      stack->frames[0].address = sampler->shielded_function;
      stack->frames[0].object = object_at (sampler->shielded_function);
    }
  return record_stack (thread->writer, stack, false);
}

static void
charge_sample (const struct interruption *now, struct charge sample)
{
  struct sampler *sampler = now->thread->sampler;
  sample.ns
      = ledger_enter (&sampler->ledger, sample.ns, now->time, now->is_tick);
  if (EXCHANGE (sampler->is_settled, false))
    sample.ns = lesser (sample.ns, now->time - sampler->covered);
  sample.samples = 1;
  charge_own (now->thread, sample);
}

/* The kernel has sent fewer samples than it should, as when it throttles perf
   events or the program disables them.  A new event may fare better.  */
static void
check_ledger (const struct interruption *now)
{
  struct sampler *sampler = now->thread->sampler;
  if (now->time - sampler->ledger.charged
      <= ledger_limit (&sampler->ledger) + sampler->pace)
    return;
  charge_gap (now->thread, now->time,
              sampler->gap_cause ? sampler->gap_cause : GMON_CAUSE_WITHHELD);
  sampler->ledger.suspicion = 0;
  if (sampler->sources.has_timer)
    event_stop (&sampler->sources);
}

static void
take_event (const struct interruption *now)
{
  struct sampler *sampler = now->thread->sampler;
  int64_t nominal = event_fired (&sampler->sources, now->time);
  int64_t missed = event_renew (&sampler->sources, now->time, nominal);
  if (!nominal)
    return;
  /* A tick that fell on the renewal must not charge it again.  */
  if (missed)
    read_tick (&sampler->ticks, NULL);
  ledger_trust (&sampler->ledger, nominal);
  sampler->skipped += nominal + missed;
  if (sampler->skipped >= sampler->pace)
    charge_sample (now,
                   (struct charge){ .place = locate (now),
                                    .activity = GMON_ACTIVITY_RUNNING,
                                    .ns = EXCHANGE (sampler->skipped, 0) });
  if (!sampler->sources.has_timer)
    check_ledger (now);
}

/* io_uring runs the CPU timer inside its waits, which the signal then ends. */
static bool
is_waiting_for_ring (const ucontext_t *context)
{
  enum
  {
    WAITS = 1, /* IORING_ENTER_GETEVENTS.  */
    ALL_FLAGS = 0xff
  };
  uint32_t flags = (uint32_t)arch_call_argument (context, 3);
  return flags & WAITS && flags <= ALL_FLAGS
         && (uint32_t)arch_call_argument (context, 2)
         && arch_call_may_be (context, SYS_io_uring_enter);
}

static void
give_up_timer (struct sampler *sampler, int64_t now)
{
  timer_stop (&sampler->sources);
  sampler->gap_cause = GMON_CAUSE_IO_URING;
  if (event_is_wanted (&sampler->sources))
    event_start (&sampler->sources, now);
}

static void
take_tick (const struct interruption *now, struct tick tick,
           struct kernel_samples kernel)
{
  struct sampler *sampler = now->thread->sampler;
  struct sources *sources = &sampler->sources;
  struct charge sample = { .ns = timer_fired (sources, now->time),
                           .activity = GMON_ACTIVITY_RUNNING };
  /* Only a raw system call can have kept the signal back for so long, and this
     is merely where the thread has let it in.  */
  if (tick.user > 2 * ledger_grain () + rates.period)
    {
      charge_gap (now->thread, now->time, GMON_CAUSE_BLOCKED_SIGNAL);
      return;
    }
  bool hands_over = event_is_wanted (sources)
                    && now->time - sampler->started >= rates.tick;
  if (tick.cause)
    {
      sample.activity = GMON_ACTIVITY_KERNEL;
      sample.cause = tick.cause;
      sample.system_call
          = sampler->shielded_function ? SYS_io_uring_enter : tick.system_call;
      /* A long call spans several ticks and gets one signal.  */
      if (rates.period <= rates.tick)
        sample.ns = greater (sample.ns, tick.system);
      sample.ns = kernel.are_all ? 0 : greater (sample.ns - kernel.ns, 0);
    }
  else if (sources->event)
    {
      sample.ns = 0;
      ledger_suspect (&sampler->ledger);
    }
  else if (hands_over)
    sample.ns /= 2; /* The event stands for the half that lies ahead.  */
  if (sample.ns)
    {
      sample.place = locate (now);
      charge_sample (now, sample);
    }
  check_ledger (now);
  if (hands_over)
    event_start (sources, cpu_time ());
  if (LOAD (now->thread->state) == THREAD_RUNNING)
    kernel_source_start (&sampler->kernel);
}

/* A long pause costs only the resting timer.  */
static void
pass_over (const struct interruption *now)
{
  struct sampler *sampler = now->thread->sampler;
  struct sources *sources = &sampler->sources;
  sampler->ledger.charged = now->time;
  if (LOAD (sources->is_resting))
    return;
  if (now->is_tick)
    timer_fired (sources, now->time);
  else
    event_renew (sources, now->time, event_fired (sources, now->time));
  if (!sources->has_timer || now->time - sampler->recorded <= SHORT_PAUSE)
    return;
  event_stop (sources);
  kernel_source_stop (&sampler->kernel);
  sampler->has_rested = true;
  timer_rest (sources);
  /* Another thread may have woken the timers just before.  */
  if (is_sampling ())
    timer_wake (sources, now->time);
}

static void
take_signal (const struct interruption *now)
{
  struct sampler *sampler = now->thread->sampler;
  struct tick tick = { 0 };
  struct kernel_samples kernel = drain_kernel (now->thread, now->context);
  if (now->is_tick)
    tick = read_tick (&sampler->ticks, now->context);
  if (tick.cause == GMON_CAUSE_SYSTEM_CALL && !sampler->shielded_function
      && is_waiting_for_ring (now->context))
    STORE (fears_ticks, true);
  if (is_sampling () && LOAD (sampler->sources.is_resting))
    timer_wake (&sampler->sources, now->time);
  if (sampler->has_rested && !LOAD (sampler->sources.is_resting))
    {
      sampler->has_rested = false;
      sampler->ledger.charged = sampler->recorded = now->time;
      tick = (struct tick){ 0 };
    }
  if (!is_sampling () || sampler->has_rested)
    pass_over (now);
  else
    {
      sampler->recorded = now->time;
      if (now->is_tick)
        take_tick (now, tick, kernel);
      else
        take_event (now);
    }
  if (LOAD (fears_ticks) && sampler->sources.has_timer)
    give_up_timer (sampler, now->time);
  cover (sampler, now->time);
}

static void
handle_signal (void *pointer)
{
  struct interruption *now = pointer;
  struct sampler *sampler = now->thread->sampler;
  follow_switch ();
  lock_take (&sampler->lock);
  prepare_kernel (now->thread);
  now->time = cpu_time ();
  if (now->time >= 0 && sampler->is_started
      && (now->is_tick ? sampler->sources.has_timer
                       : sampler->sources.event != NULL))
    take_signal (now);
  lock_release (&sampler->lock);
  if (now->is_tick)
    title_refresh ();
  observer_rouse ();
}

static enum signal_fate
on_signal (const siginfo_t *info, ucontext_t *context)
{
  struct interruption now
      = { current_thread, context, is_from_timer (info), 0 };
  if (!now.is_tick
      && !(now.thread && is_from_event (&now.thread->sampler->sources, info)))
    return SIGNAL_THEIRS;
  if (now.thread && context)
    signal_stack_work (now.thread->signal_stack, &context->uc_stack,
                       handle_signal, &now);
  return SIGNAL_OURS;
}

static bool
buy_event (void)
{
  if (ATOMIC_ADD (credit, -PRICE_OF_EVENT) >= 0)
    return true;
  ATOMIC_ADD (credit, PRICE_OF_EVENT);
  return false;
}

/* The first perf event on an idle machine can take 13 ms to open, which a
   short command should not pay.  Later programs wait only for main: the loader
   is mostly in the kernel, where an event loses its aim.  */
static bool
deserves_event (const struct thread *thread)
{
  if (thread->tid == (int)process_record->pid)
    return !run.is_first && (run.has_reached_main || process_generation > 1);
  return buy_event ();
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
  signals_claim_for_samples (on_signal);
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

static bool
is_sample_pending (const struct sampler *sampler)
{
  signal_set pending = 0;
  SYSCALL (rt_sigpending, &pending, sizeof pending);
  return pending & only_signal (sampler->sources.signal);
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
           && is_sample_pending (sampler))
    charge_gap (thread, now, GMON_CAUSE_BLOCKED_SIGNAL);
  else if (owed > 3 * ledger_grain ())
    charge_gap (thread, now, GMON_CAUSE_WITHHELD);
  cover (sampler, now);
  sampler->is_settled = true;
}

/* THREAD ends with the process, at some point of its period.  */
static void
cover_other (struct thread *thread)
{
  int64_t now = clock_now (thread_clock (thread->tid, EXACT_CPU_TIME));
  if (now >= 0 && has_source (thread->sampler)
      && now - LOAD (thread->sampler->covered) < 10 * ledger_grain ())
    cover (thread->sampler, now);
}

void
sampler_settle (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  lock_take (&sampler->lock);
  settle (thread);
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
  if (sampler->is_started && LOAD (credit) < MOST_CREDIT)
    ATOMIC_ADD (credit,
                lesser (sampler->covered - sampler->started, MOST_CREDIT));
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

void
sampler_unshield (signal_set shield, const void *function)
{
  if (!shield)
    return;
  STORE (current_thread->sampler->shielded_function, (uintptr_t)function);
  change_signal_mask (SIG_UNBLOCK, shield);
  STORE (current_thread->sampler->shielded_function, 0);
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
