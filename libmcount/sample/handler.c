#include "libmcount/sample/handler.h"

#include "libmcount/objects/objects.h"
#include "libmcount/objects/title.h"
#include "libmcount/sample/accounts.h"
#include "libmcount/sample/observer.h"
#include "libmcount/signals/stack.h"
#include "libmcount/store/switch.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

/* A pause of less CPU time leaves the sources running.  */
#define SHORT_PAUSE (100 * MILLISECOND)

/* A deep stack takes longer to walk than a short period lasts, which would
   starve the program.  So each frame puts off the next sample by this many
   nanoseconds; even the deepest stack then allows the default rate.  */
#define PACE_PER_FRAME 200

bool fears_ticks;

struct interruption
{
  struct thread *thread;
  const ucontext_t *context;
  bool is_tick;
  int64_t time;
};

void
cover_until (struct sampler *sampler, int64_t now)
{
  accounts_cover (now - EXCHANGE (sampler->covered, now));
}

void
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

struct kernel_samples
drain_kernel (struct thread *thread, const ucontext_t *context)
{
  struct kernel_samples samples
      = kernel_source_drain (&thread->sampler->kernel, thread, context);
  thread->sampler->ledger.charged += samples.ns;
  return samples;
}

void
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

/* The signals of all periods that end during a long walk arrive as one.  */
static int64_t
merged_periods (const struct interruption *now, int64_t since, int64_t period)
{
  if (now->thread->sampler->pace <= period)
    return 0;
  return greater ((cpu_time () - since) / period - 1, 0) * period;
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
    {
      struct charge sample
          = { .place = locate (now), .activity = GMON_ACTIVITY_RUNNING };
      sample.ns = EXCHANGE (sampler->skipped, 0)
                  + merged_periods (now, now->time + missed, nominal);
      charge_sample (now, sample);
    }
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
      sample.system_call = sampler->shielded_function ? sampler->shielded_call
                                                      : tick.system_call;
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
  cover_until (sampler, now->time);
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

enum signal_fate
take_sample_signal (const siginfo_t *info, ucontext_t *context)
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
