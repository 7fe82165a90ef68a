/* For test programs whose profile is known in advance.  */

#ifndef TESTS_SPEND_H
#define TESTS_SPEND_H

#include <time.h>

/* A function that stays a function, under its own name.  */
#ifdef __clang__
#define VISIBLE __attribute__ ((noinline))
#else
#define VISIBLE __attribute__ ((noipa))
#endif

/* A function that leaves no trace in a profile.  */
#define INVISIBLE                                                             \
  static inline __attribute__ ((always_inline, no_instrument_function))

/* Keeps the compiler from finding a function or a loop useless.  */
#define SIDE_EFFECT() __asm__ volatile("")

INVISIBLE double
seconds_on (clockid_t clock)
{
  struct timespec time;
  clock_gettime (clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Use SECONDS of CPU time in the calling function's own code.  Reading the CPU
   clock lets the kernel switch threads, so a thread that does so all the time
   can run only between the ticks that a timer needs.  It is read seldom.  */
INVISIBLE void
spend (double seconds)
{
  SIDE_EFFECT ();
  if (seconds <= 0)
    return;
  double start = seconds_on (CLOCK_THREAD_CPUTIME_ID), left = seconds;
  while (left > 0)
    {
      double until = seconds_on (CLOCK_MONOTONIC) + left;
      do
        for (int turn = 0; turn < 250000; turn++)
          SIDE_EFFECT ();
      while (seconds_on (CLOCK_MONOTONIC) < until);
      left = seconds - (seconds_on (CLOCK_THREAD_CPUTIME_ID) - start);
    }
}

#endif
