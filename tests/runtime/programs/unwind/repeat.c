/* Runs a scenario for a while, without the harness.  */

#include "harness.h"

int
main (void)
{
  while (seconds_on (CLOCK_THREAD_CPUTIME_ID) < 0.3)
    for (int turn = 0; turn < 1000; turn++)
      scenario ();
  return 0;
}
