/* Sleep in COUNT threads.  Print the share of a core that the process then
   takes, and how often a second it wakes.  Usage: sleepers COUNT  */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum
{
  SECONDS = 3
};

static void *
sleep_on (void *unused)
{
  pause ();
  return unused;
}

static void
measure (void)
{
  struct rusage before, after;
  clock_t start = 0;
  /* Only the second sleep counts, when the start is long past.  */
  for (volatile int turn = 0; turn < 2; turn++)
    {
      getrusage (RUSAGE_SELF, &before);
      start = clock ();
      sleep (SECONDS);
    }
  double used = (double)(clock () - start) / CLOCKS_PER_SEC;
  getrusage (RUSAGE_SELF, &after);
  printf ("%f %f\n", used / SECONDS,
          (double)(after.ru_nvcsw - before.ru_nvcsw) / SECONDS);
}

int
main (int argc, char **argv)
{
  pthread_t thread;
  for (long left = argc > 1 ? strtol (argv[1], NULL, 10) : 1; left > 1; left--)
    if (pthread_create (&thread, NULL, sleep_on, NULL))
      return 1;
  measure ();
  return 0;
}
