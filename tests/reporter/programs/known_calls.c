/* A small program with known calls.  */

#include "spend.h"

VISIBLE void
leaf (void)
{
  spend (0.02);
}

VISIBLE void
branch (void)
{
  for (int i = 0; i < 5; i++)
    leaf ();
}

int
main (void)
{
  branch ();
  leaf ();
  return 0;
}
