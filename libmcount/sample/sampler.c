#include "libmcount/sample/sampler.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/objects/objects.h"
#include "libmcount/sample/accounts.h"
#include "libmcount/sample/perf.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/stack.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/store.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

#include <sys/prctl.h>

/* Opening a perf event can take 13 ms, which a short command should not pay.
 */
#define CPU_TIME_BEFORE_PERF (2 * MILLISECOND)

/* A sample says nothing about time that lies further back than this.  */
#define STALE (100 * MILLISECOND)

/* A deep stack takes longer to walk than a short period lasts, which would
   starve the program.  So each frame puts off the next sample by this many
   nanoseconds; even the deepest stack then allows the default rate.  */
#define PACE_PER_FRAME 240

static int64_t period;
static int64_t tick;

/* A thread that ends before its first tick leaves its time to the next first
   sample of a thread with the same start routine, which stands for all such
   threads as any sample stands for the time before it.  */
#define LEGACIES 64
static struct
{
  void *routine[LEGACIES];
  int64_t ns[LEGACIES];
} legacies;

struct interruption
{
  struct thread *thread;
  const ucontext_t *context;
  bool is_tick;
};

static int64_t *
legacy_of (const struct thread *thread)
{
  size_t slot = claim_slot (legacies.routine, LEGACIES, thread->start.routine);
  return slot < LEGACIES ? &legacies.ns[slot] : NULL;
}

static void
add_source (enum gmon_source source)
{
  if (!(LOAD (process_record->sources) & source))
    ATOMIC_OR (process_record->sources, source);
}

static void
open_event (struct sampler *sampler)
{
  if (run.settings.source == SOURCE_AUTO)
    {
      sampler->event = perf_open (period, SAMPLE_SIGNAL);
      add_source (sampler->event ? GMON_SOURCE_PERF
                                 : GMON_SOURCE_PERF_REFUSED);
    }
  sampler->timer_only = !sampler->event;
}

static void
close_event (struct sampler *sampler)
{
  if (sampler->event)
    perf_close (sampler->event);
  sampler->event = NULL;
}

static void
name_self (struct thread *thread)
{
  char name[GMON_THREAD_NAME_SIZE] = "";
  SYSCALL (prctl, PR_GET_NAME, name);
  account_name (&own_store, thread->account, thread->tid, name);
}

static void
charge_unsampled (struct thread *thread, int64_t ns)
{
  name_self (thread);
  charge (thread->writer, thread->account, unsampled_place (thread->writer),
          GMON_ACTIVITY_RUNNING, ns, false);
}

/* How much system time the kernel has ascribed to this thread since the last
   call.  It does so at the tick, so this tells where the tick found it.  */
static int64_t
system_time_moved (struct sampler *sampler)
{
  int64_t both = clock_now (thread_clock (0, USER_AND_SYSTEM_TICKS));
  int64_t user = clock_now (thread_clock (0, USER_TICKS));
  int64_t moved = both - user - sampler->system_ticks;
  if (user < 0 || moved <= 0)
    return 0;
  sampler->system_ticks += moved;
  return moved;
}

/* The time between two perf samples: a period, unless stacks are deep.  */
static int64_t
stride_of (const struct sampler *sampler)
{
  return (sampler->pace / period + 1) * period;
}

/* The perf event is dropped in the kernel, so each of its samples is worth one
   stride, and the rest is for ticks in the kernel.  Those leave half a stride,
   on average, for the next perf sample.  */
static int64_t
weigh (const struct interruption *now, int64_t owed, bool in_kernel)
{
  if (!now->thread->sampler->event)
    return owed;
  int64_t stride = stride_of (now->thread->sampler);
  if (in_kernel)
    return greater (owed - stride / 2, now->is_tick ? 0 : stride / 2);
  return now->is_tick ? 0 : lesser (stride, owed + stride);
}

/* The pace falls slowly, so that a sample's weight does not follow from the
   stack before it.  */
static void
set_pace (struct sampler *sampler, size_t depth)
{
  sampler->pace = greater ((int64_t)depth * PACE_PER_FRAME,
                           sampler->pace - sampler->pace / 16);
}

static bool
is_due (const struct sampler *sampler, int64_t cpu_time)
{
  return sampler->pace < period
         || cpu_time - sampler->walked >= stride_of (sampler) - period / 2;
}

/* A thread tends to be named just after it starts, and rarely later.  */
static bool
is_name_due (struct sampler *sampler)
{
  return ++sampler->ticks <= 4 || sampler->ticks % 16 == 0;
}

static void
take_sample (const struct interruption *now, int64_t cpu_time)
{
  struct thread *thread = now->thread;
  struct sampler *sampler = thread->sampler;
  int64_t owed = cpu_time - sampler->charged;
  /* A tick's signal may have merged with the event's.  */
  int64_t system
      = now->is_tick || !sampler->has_timer || owed > period + 2 * tick
            ? system_time_moved (sampler)
            : 0;
  if (owed > system + 2 * period + STALE)
    {
      int64_t missed = owed - system - period;
      charge_unsampled (thread, missed);
      sampler->charged += missed;
      owed -= missed;
    }
  int64_t weight = weigh (now, owed, system);
  if (!thread->account->record || (now->is_tick && is_name_due (sampler)))
    name_self (thread);
  if (weight <= 0)
    return;
  sampler->charged += weight;

  int64_t *legacy = sampler->has_sample ? NULL : legacy_of (thread);
  sampler->has_sample = true;
  unwind_context (thread->unwinder, now->context, thread->stack);
  set_pace (sampler, thread->stack->depth);
  if (!now->is_tick)
    sampler->walked = cpu_time;
  charge (thread->writer, thread->account,
          record_stack (thread->writer, thread->stack, false),
          system ? GMON_ACTIVITY_KERNEL : GMON_ACTIVITY_RUNNING,
          weight + (legacy ? EXCHANGE (*legacy, 0) : 0), true);
}

static void
handle_sample (void *pointer)
{
  const struct interruption *now = pointer;
  struct sampler *sampler = now->thread->sampler;
  int64_t cpu_time = clock_now (CLOCK_THREAD_CPUTIME_ID);
  if (cpu_time < 0)
    return;
  if (is_recording ())
    {
      if (now->is_tick || is_due (sampler, cpu_time))
        take_sample (now, cpu_time);
      sampler->recorded = cpu_time;
      if (!sampler->event && !sampler->timer_only
          && cpu_time - sampler->started >= CPU_TIME_BEFORE_PERF)
        open_event (sampler);
      return;
    }
  sampler->charged = cpu_time;
  if (now->is_tick)
    system_time_moved (sampler);
  /* A long pause costs only the ticks.  */
  if (sampler->has_timer && cpu_time - sampler->recorded > STALE)
    close_event (sampler);
}

/* Go preempts a goroutine with the sample signal, and sends no second one
   until the first has arrived: one that merged with a sample would let a loop
   stop the world for ever.  By design, a spurious one does it no harm.  */
static bool
may_await_preemption (const ucontext_t *context)
{
  const struct object *object = object_at (arch_interrupted_pc (context));
  return object && object->is_go;
}

static enum signal_fate
on_signal (const siginfo_t *info, ucontext_t *context)
{
  bool is_tick = info->si_code == SI_TIMER && info->si_ptr == &period;
  if (!is_tick && info->si_code != POLL_IN)
    return SIGNAL_THEIRS;
  struct interruption now = { current_thread, context, is_tick };
  if (now.thread && context)
    signal_stack_work (now.thread->signal_stack, &context->uc_stack,
                       handle_sample, &now);
  return is_tick && context && may_await_preemption (context) ? SIGNAL_SHARED
                                                              : SIGNAL_OURS;
}

static bool
start_timer (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  struct sigevent event = { .sigev_value.sival_ptr = &period,
                            .sigev_signo = SAMPLE_SIGNAL,
                            .sigev_notify = SIGEV_THREAD_ID,
                            ._sigev_un._tid = thread->tid };
  int64_t *legacy = period > tick ? legacy_of (thread) : NULL;
  int64_t first = period > tick ? period - (legacy ? LOAD (*legacy) : 0) : 1;
  struct itimerspec times
      = { to_timespec (period), to_timespec (greater (first, 1)) };
  sampler->has_timer = !SYSCALL (timer_create, CLOCK_THREAD_CPUTIME_ID, &event,
                                 &sampler->timer);
  if (sampler->has_timer
      && SYSCALL (timer_settime, sampler->timer, 0, &times, 0))
    sampler_stop (thread);
  return sampler->has_timer;
}

static void
start_sources (struct thread *thread)
{
  static unsigned noted_in;
  struct sampler *sampler = thread->sampler;
  if (start_timer (thread))
    add_source (GMON_SOURCE_TIMER);
  else
    open_event (sampler);
  if (!sampler->has_timer && !sampler->event
      && EXCHANGE (noted_in, process_generation) != process_generation)
    NOTE (
        "a thread got neither a timer nor a perf event, and was not sampled");
}

static void
suspend_or_resume (bool suspend)
{
  struct sampler *sampler = current_thread->sampler;
  if (suspend)
    {
      sampler->suspended |= sampler->has_timer || sampler->event;
      sampler_stop (current_thread);
    }
  else if (EXCHANGE (sampler->suspended, false))
    start_sources (current_thread);
}

void
sampler_init (void)
{
  struct timespec resolution = { 0, 4 * MILLISECOND };
  if (!run.settings.hz || !signals_claim (SAMPLE_SIGNAL, on_signal))
    return;
  SYSCALL (clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
  tick = resolution.tv_nsec;
  period = SECOND / run.settings.hz;
  on_sample_signal_held = suspend_or_resume;
  perf_init ();
}

void
sampler_start (struct thread *thread)
{
  static unsigned legacies_of = 1;
  *thread->sampler = (struct sampler){ 0 };
  if (!period || !own_store.header)
    return;
  if (legacies_of != process_generation)
    {
      legacies_of = process_generation;
      memset (&legacies, 0, sizeof legacies);
    }
  struct sampler *sampler = thread->sampler;
  sampler->started = sampler->charged = clock_now (CLOCK_THREAD_CPUTIME_ID);
  sampler->timer_only = period >= tick;
  if (sampler->started > tick)
    system_time_moved (sampler);
  start_sources (thread);
}

void
sampler_stop (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  if (sampler->has_timer)
    SYSCALL (timer_delete, sampler->timer);
  sampler->has_timer = false;
  close_event (sampler);
}

void
sampler_settle (struct thread *thread)
{
  struct sampler *sampler = thread->sampler;
  int64_t rest = period && sampler->started >= 0 && is_recording ()
                     ? clock_now (CLOCK_THREAD_CPUTIME_ID) - sampler->charged
                     : 0;
  if (rest <= 0)
    return;
  sampler->charged += rest;
  int64_t *legacy = sampler->has_sample ? NULL : legacy_of (thread);
  if (legacy && LOAD (*legacy) + rest < period + STALE)
    ATOMIC_ADD (*legacy, rest);
  else if (sampler->has_sample && rest <= period + 2 * tick)
    {
      name_self (thread);
      charge (thread->writer, thread->account,
              last_place (thread->writer, thread->account),
              GMON_ACTIVITY_RUNNING, rest, false);
    }
  else if (rest >= MILLISECOND)
    charge_unsampled (thread, rest);
}

void
sampler_wind_down (struct thread *thread)
{
  sampler_settle (thread);
  thread->sampler->timer_only = true;
  close_event (thread->sampler);
}
