/* A library with a function that others call and one that it keeps.  */

#include "spend.h"

VISIBLE static void
inner (double seconds)
{
  spend (seconds);
}

VISIBLE void
serve (double seconds)
{
  inner (seconds);
  SIDE_EFFECT ();
}

VISIBLE void
spare (void)
{
  inner (0);
  SIDE_EFFECT ();
}
