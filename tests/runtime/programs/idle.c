/* Processes that mostly sleep.  */

#include "work.h"

#include <sys/resource.h>

static VISIBLE void
long_nap (void)
{
  EXPECT (!usleep (1000000));
}

static VISIBLE void
short_nap (void)
{
  EXPECT (!usleep (200000));
}

static long
switches (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_nvcsw;
}

/* Print how often the process woke in a second, and how long each nap took. */
static void
naps (void)
{
  double start = seconds_on (CLOCK_MONOTONIC);
  short_nap ();
  double middle = seconds_on (CLOCK_MONOTONIC);
  long before = switches ();
  long_nap ();
  double end = seconds_on (CLOCK_MONOTONIC);
  double rate = (double)(switches () - before - 1) / (end - middle);
  short_nap ();
  printf ("%f %f %f\n", rate, end - middle,
          middle - start + seconds_on (CLOCK_MONOTONIC) - end);
}

/* Print for how long it was stopped.  */
static void
stopped (void)
{
  work (0.02);
  double start = seconds_on (CLOCK_MONOTONIC);
  say_ready ();
  EXPECT (!raise (SIGSTOP));
  printf ("%f\n", seconds_on (CLOCK_MONOTONIC) - start);
  work (0.05);
}

MAIN_OF_SCENES (SCENE (naps), SCENE (stopped))
