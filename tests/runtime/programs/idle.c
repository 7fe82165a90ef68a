/* Processes that mostly sleep.  */

#include "work.h"

#include <sys/ptrace.h>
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

/* Print how many signals a child gets in 0.6 s of CPU time.  */
static void
signals (void)
{
  int status, count = 0;
  pid_t child = fork ();
  if (!child)
    {
      EXPECT (!ptrace (PTRACE_TRACEME, 0, NULL, NULL));
      work (0.6);
      _exit (0);
    }
  for (; waitpid (child, &status, 0) == child && WIFSTOPPED (status); count++)
    EXPECT (
        !ptrace (PTRACE_CONT, child, NULL, (void *)(long)WSTOPSIG (status)));
  EXPECT (!status);
  printf ("%d\n", count);
}

MAIN_OF_SCENES (SCENE (naps), SCENE (stopped), SCENE (signals))
