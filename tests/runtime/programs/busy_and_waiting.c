/* Shapes of CPU time and of waiting.  */

#include "work.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>

static VISIBLE void
read_zeros (double seconds, size_t size)
{
  static char block[1 << 20];
  int fd = open ("/dev/zero", O_RDONLY);
  double start = seconds_on (CLOCK_THREAD_CPUTIME_ID);
  while (seconds_on (CLOCK_THREAD_CPUTIME_ID) - start < seconds)
    EXPECT (read (fd, block, size) > 0);
  close (fd);
}

static void
user_and_kernel (void)
{
  for (int i = 0; i < 5; i++)
    {
      work (0.1);
      read_zeros (0.1, 1 << 20);
    }
}

static VISIBLE void
often_cheap (void)
{
  for (int i = 0; i < 50; i++)
    work (0.002);
}

static VISIBLE void
once_costly (void)
{
  work (0.5);
}

static void
unequal_callers (void)
{
  often_cheap ();
  once_costly ();
}

static VISIBLE void *
brief_worker (void *unused)
{
  work (0.001);
  return unused;
}

static void
brief_threads (void)
{
  for (int i = 0; i < 1000; i++)
    in_threads (1, brief_worker, NULL);
}

static void
many_threads (void)
{
  in_threads (6, worker, NULL);
}

static VISIBLE void
nap (void)
{
  EXPECT (!usleep (30000));
}

static VISIBLE void
listen_for_nothing (void)
{
  EXPECT (!poll (NULL, 0, 20));
}

static VISIBLE void *
sleeper (void *unused)
{
  prctl (PR_SET_NAME, "sleeper");
  for (int i = 0; i < 15; i++)
    {
      nap ();
      listen_for_nothing ();
      work (0.002);
    }
  return unused;
}

/* Print the wall time.  */
static void
waiting (void)
{
  double start = seconds_on (CLOCK_MONOTONIC);
  in_threads (1, sleeper, NULL);
  printf ("%f\n", seconds_on (CLOCK_MONOTONIC) - start);
}

static void
many_sleepers (void)
{
  in_threads (8, sleeper, NULL);
}

MAIN_OF_SCENES (SCENE (many_sleepers), SCENE (user_and_kernel),
                SCENE (unequal_callers), SCENE (brief_threads),
                SCENE (many_threads), SCENE (waiting))
