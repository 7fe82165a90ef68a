/* A known number of calls, which take a little time.  */

#include "spend.h"

VISIBLE void
step (void)
{
  for (int turn = 0; turn < 300000; turn++)
    SIDE_EFFECT ();
}

int
main (void)
{
  for (int call = 0; call < 1234; call++)
    step ();
  return 0;
}
