/* What a thread's samples weigh.  Each stands for the period that led to it,
   however little the thread has lived: over many short lives, that makes up
   for those without a sample.  Over a long life, the ledger also keeps the sum
   close to the thread's CPU clock, by corrections.  What they cannot
   explain was not sampled.  */

#ifndef LIBMCOUNT_SAMPLE_LEDGER_H
#define LIBMCOUNT_SAMPLE_LEDGER_H

#include "libmcount/base/clock.h"
#include "libmcount/sample/sources.h"

struct ledger
{
  int64_t charged; /* A point on the thread's CPU clock, and all weights since.
                    */
  /* By how much the ticks have lately seen more user time than the event.  */
  int64_t suspicion;
};

/* The stretch of time that one sample can be off by.  */
static inline int64_t
ledger_grain (void)
{
  return rates.tick + rates.period;
}

/* A tick has found the thread in user mode, where its event should fire.  */
static inline void
ledger_suspect (struct ledger *ledger)
{
  ledger->suspicion = lesser (ledger->suspicion + rates.tick, 8 * rates.tick);
}

static inline void
ledger_trust (struct ledger *ledger, int64_t nominal)
{
  ledger->suspicion = greater (ledger->suspicion - nominal * 3 / 2, 0);
}

/* Ticks meet a thread that often sleeps at random, and so in bunches.  A few
   too many say nothing about its event.  */
static inline bool
ledger_is_suspicious (const struct ledger *ledger)
{
  return ledger->suspicion > 4 * rates.tick;
}

/* Chance alone hardly ever leaves more than this uncharged.  */
static inline int64_t
ledger_limit (const struct ledger *ledger)
{
  return (ledger_is_suspicious (ledger) ? 8 : 25) * rates.tick
         + 3 * rates.period;
}

/* Enter a sample that stands for NOMINAL and was taken at NOW, and return its
   weight.  Ticks make most of the error: they are few, and on a busy machine
   the scheduler can hide a thread from every second one.  So they take what
   the event has left, unless the event seems to be failing.  */
static inline int64_t
ledger_enter (struct ledger *ledger, int64_t nominal, int64_t now,
              bool is_tick)
{
  int64_t error = now - ledger->charged - nominal, grain = ledger_grain ();
  error -= lesser (greater (error, -grain), grain);
  int64_t most = !is_tick                        ? nominal / 16
                 : ledger_is_suspicious (ledger) ? 0
                                                 : 4 * nominal;
  int64_t least = error < -8 * grain              ? -nominal
                  : is_tick || error < -4 * grain ? -nominal / 2
                                                  : -nominal / 16;
  int64_t weight = nominal + lesser (greater (error / 2, least), most);
  ledger->charged += weight;
  return weight;
}

#endif
