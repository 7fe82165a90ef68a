/* Works a little and sleeps a little, until it is killed: in by_day, and after
   SIGUSR1 in by_night.  Each round calls tick 100 times.  */

#include "spend.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t is_night;

static void
on_dusk (int number)
{
  (void)number;
  is_night = 1;
}

VISIBLE void
tick (void)
{
  SIDE_EFFECT ();
}

VISIBLE void
by_day (void)
{
  spend (0.01);
}

VISIBLE void
by_night (void)
{
  spend (0.01);
}

int
main (void)
{
  signal (SIGUSR1, on_dusk);
  puts ("ready");
  fflush (stdout);
  for (;; usleep (60000))
    {
      for (int i = 0; i < 100; i++)
        tick ();
      (is_night ? by_night : by_day) ();
    }
}
