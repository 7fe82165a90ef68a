/* What interrupts a thread for a sample.  A timer on its CPU clock fires at
   most once a kernel tick, but also for time in the kernel.  A perf event
   reaches any rate, but only in user mode.  Both give every instant the same
   chance: the first sample comes at a random point of its period, and later
   periods vary, so that they do not lock onto a loop.  Times are on the
   thread's CPU clock, and signals are blocked.  */

#ifndef LIBMCOUNT_SAMPLE_SOURCES_H
#define LIBMCOUNT_SAMPLE_SOURCES_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define MICROSECOND INT64_C (1000)

/* In nanoseconds.  PERIOD is 0 if no samples are wanted.  */
extern struct rates
{
  int64_t period;
  int64_t tick;
} rates;

struct sources
{
  int signal;
  uint64_t random;

  int timer;
  bool has_timer;
  bool is_resting;    /* The timer only looks at the switch now and then.  */
  int64_t timer_slot; /* With a period above the tick: where it began...  */
  int64_t timer_due;  /* ... and the point of it that is to be sampled.  */

  void *event;
  bool is_event_refused;
  bool is_event_final; /* It cannot be opened again.  */
  int64_t spacing;     /* Between samples, just now.  */
  int64_t interval;  /* The event's period.  It is shorter while it aims...  */
  int64_t event_due; /* ... at this point.  */
  int64_t opened;
  int64_t renewal_age;
};

void sources_init (void);

bool is_from_timer (const siginfo_t *info);
bool is_from_event (const struct sources *sources, const siginfo_t *info);

void timer_start (struct sources *sources, int tid, int64_t now);
void timer_stop (struct sources *sources);

/* Have the timer take samples, or rest.  Any thread may wake it.  */
void timer_wake (struct sources *sources, int64_t now);
void timer_rest (struct sources *sources);

/* Silence the timer until it is next woken or sent to rest.  */
void timer_hold (const struct sources *sources);

/* The timer has fired; return the time that this stands for.  */
int64_t timer_fired (struct sources *sources, int64_t now);

/* Whether a perf event would add to the timer's rate and can be asked for.  */
bool event_is_wanted (const struct sources *sources);

/* These are for the calling thread.  */
void event_start (struct sources *sources, int64_t now);
void event_stop (struct sources *sources);

/* The event has fired; return the time that this stands for, which is 0 if it
   is no sample.  */
int64_t event_fired (struct sources *sources, int64_t now);

/* Call after that, to give the event a new period if one is due.  Return how
   much time since NOW the event has then missed.  */
int64_t event_renew (struct sources *sources, int64_t now, bool was_sample);

#endif
