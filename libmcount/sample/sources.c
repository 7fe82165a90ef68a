#include "libmcount/sample/sources.h"

#include "libmcount/base/clock.h"
#include "libmcount/base/lock.h"
#include "libmcount/sample/perf.h"
#include "libmcount/signals/masks.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"

/* The timer fires at least this often, to look at the switch of "ctl".  That
   keeps a paused thread under five signals a second.  */
#define RESTING_PERIOD (210 * MILLISECOND)

/* An event goes on firing while the thread is in the kernel, where a shorter
   period would slow it down.  */
#define SHORTEST_AIM (40 * MICROSECOND)

/* How long a signal may take from the event to the handler.  */
#define LATENCY (100 * MICROSECOND)

/* An event holds no descriptor, so it takes a new event to change the period.
   That is done at these ages, and at each doubling between.  */
#define FIRST_RENEWAL (32 * MILLISECOND)
#define LAST_RENEWAL (256 * MILLISECOND)

struct rates rates;

void
sources_init (void)
{
  struct timespec resolution = { 0, 0 };
  SYSCALL (clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
  /* An emulated kernel may not tell.  */
  rates.tick = resolution.tv_nsec >= MILLISECOND / 2 ? resolution.tv_nsec
                                                     : 10 * MILLISECOND;
  rates.period = run.settings.hz ? SECOND / run.settings.hz : 0;
}

bool
is_from_timer (const siginfo_t *info)
{
  return info->si_code == SI_TIMER && info->si_ptr == &rates;
}

/* The program's own descriptors can send such signals too, by F_SETSIG.  */
bool
is_from_event (const struct sources *sources, const siginfo_t *info)
{
  return info->si_code == POLL_IN && info->si_signo == sources->signal;
}

static void
add_source (enum gmon_source source)
{
  if (rates.period && !(LOAD (process_record->sources) & source))
    ATOMIC_OR (process_record->sources, source);
}

/* A number from 0 up to LIMIT.  The low bits of NOW are as good as noise.  */
static int64_t
draw (struct sources *sources, int64_t now, int64_t limit)
{
  const uint64_t odd = 0x9e3779b97f4a7c15;
  uint64_t bits = sources->random += odd + (uint64_t)now;
  for (int round = 0; round < 2; round++)
    bits = (bits ^ bits >> 32) * odd;
  return (int64_t)((bits >> 16) % (uint64_t)limit);
}

static void
set_timer (const struct sources *sources, int64_t first, int64_t interval)
{
  struct itimerspec times = { to_timespec (interval), to_timespec (first) };
  if (sources->has_timer)
    VITAL_SYSCALL (timer_settime, sources->timer, 0, &times, 0);
}

static void
aim_timer (const struct sources *sources, int64_t now)
{
  set_timer (sources,
             lesser (greater (sources->timer_due - now, 1), RESTING_PERIOD),
             lesser (rates.period, RESTING_PERIOD));
}

void
timer_wake (struct sources *sources, int64_t now)
{
  STORE (sources->is_resting, false);
  if (rates.period <= rates.tick)
    {
      /* Even a thread that hardly runs between two ticks is seen by both.  */
      set_timer (sources, 1, MICROSECOND);
      return;
    }
  /* The kernel notices the point at the next tick, so a tick stands for the
     points before it, also for those before NOW.  */
  sources->timer_slot = now - rates.tick;
  sources->timer_due = sources->timer_slot + draw (sources, now, rates.period);
  aim_timer (sources, now);
}

void
timer_rest (struct sources *sources)
{
  int64_t first = draw (sources, clock_now (CLOCK_MONOTONIC), RESTING_PERIOD);
  set_timer (sources, first + 1, RESTING_PERIOD);
  __atomic_store_n (&sources->is_resting, true, __ATOMIC_SEQ_CST);
}

void
timer_hold (const struct sources *sources)
{
  set_timer (sources, 0, 0);
}

void
timer_start (struct sources *sources, int tid, int64_t now)
{
  struct sigevent event = { .sigev_value.sival_ptr = &rates,
                            .sigev_signo = sources->signal,
                            .sigev_notify = SIGEV_THREAD_ID,
                            ._sigev_un._tid = tid };
  sources->random += (uint64_t)tid << 32;
  sources->has_timer = !SYSCALL (timer_create, CLOCK_THREAD_CPUTIME_ID, &event,
                                 &sources->timer);
  if (!sources->has_timer)
    return;
  add_source (GMON_SOURCE_TIMER);
  if (rates.period && is_recording ())
    timer_wake (sources, now);
  else
    timer_rest (sources);
}

void
timer_stop (struct sources *sources)
{
  if (EXCHANGE (sources->has_timer, false)
      && VITAL_SYSCALL (timer_delete, sources->timer))
    STORE (has_stray_timer, true);
  sources->is_resting = false;
}

int64_t
timer_fired (struct sources *sources, int64_t now)
{
  if (rates.period <= rates.tick)
    return rates.tick;
  int64_t periods = 0;
  for (; sources->timer_due <= now; periods++)
    {
      sources->timer_slot += rates.period;
      sources->timer_due
          = sources->timer_slot + draw (sources, now, rates.period);
    }
  aim_timer (sources, now);
  return periods * rates.period;
}

bool
event_is_wanted (const struct sources *sources)
{
  /* A signal from an event could still be pending after an exec.  */
  return !sources->event && !sources->is_event_refused && rates.period
         && (rates.period < rates.tick || !sources->has_timer)
         && run.settings.source == SOURCE_AUTO
         && LOAD (process_record->state) == GMON_STATE_OPEN;
}

/* From 3% to 12% off the period, since loops tend to have round lengths.  */
static int64_t
draw_spacing (struct sources *sources, int64_t now)
{
  int64_t offset = rates.period / 32 + draw (sources, now, rates.period / 11);
  return rates.period + (draw (sources, now, 2) ? offset : -offset);
}

/* Put an event with this INTERVAL in the place of the present one, if any.  */
static bool
open_event (struct sources *sources, int64_t interval)
{
  void *event = perf_open (interval, sources->signal, &sources->opened);
  if (!event)
    return false;
  event_stop (sources);
  sources->event = event;
  sources->interval = interval;
  sources->event_due = sources->opened + interval;
  return true;
}

/* Have the event fire after GAP, or give it up.  */
static void
aim_event (struct sources *sources, int64_t gap)
{
  int64_t interval = sources->spacing < 2 * LATENCY
                         ? sources->spacing
                         : greater (gap, SHORTEST_AIM);
  sources->is_event_refused = !open_event (sources, interval);
  if (sources->is_event_refused)
    event_stop (sources);
  add_source (sources->event ? GMON_SOURCE_PERF : GMON_SOURCE_PERF_REFUSED);
}

void
event_start (struct sources *sources, int64_t now)
{
  sources->spacing = draw_spacing (sources, now);
  sources->renewal_age = FIRST_RENEWAL;
  sources->is_event_final = false;
  aim_event (sources, draw (sources, now, sources->spacing));
}

void
event_stop (struct sources *sources)
{
  if (sources->event)
    perf_close (sources->event, 0);
  sources->event = NULL;
}

int64_t
event_fired (struct sources *sources, int64_t now)
{
  int64_t reach = sources->interval / 2;
  /* A signal that comes too early is the last event's.  */
  if (!sources->event || now - sources->opened < reach)
    return 0;
  if (sources->interval == sources->spacing)
    return sources->spacing;
  /* A point that fell in the kernel is dropped, and the event fires again.
     If that is after the next point, it stands in for it when it is near.  */
  while (sources->event_due < now - greater (reach, LATENCY))
    sources->event_due += sources->spacing;
  return sources->event_due <= now + SHORTEST_AIM ? sources->spacing : 0;
}

int64_t
event_renew (struct sources *sources, int64_t now, bool was_sample)
{
  bool is_aiming = sources->interval != sources->spacing;
  if (!sources->event || now - sources->opened < sources->interval / 2
      || (!is_aiming
          && (sources->is_event_final
              || now - sources->opened < sources->renewal_age)))
    return 0;
  /* Samples that a mask has held back all arrive where it ends, and those that
     follow must not keep to that point.  */
  if (is_aiming && was_sample && now - sources->event_due <= LATENCY)
    aim_event (sources, sources->spacing);
  else if (is_aiming)
    aim_event (sources,
               sources->event_due + was_sample * sources->spacing - now);
  else
    {
      sources->renewal_age = lesser (2 * sources->renewal_age, LAST_RENEWAL);
      sources->is_event_final
          = !open_event (sources, draw_spacing (sources, now));
      sources->spacing = sources->interval;
    }
  return greater (sources->opened - now, 0);
}
