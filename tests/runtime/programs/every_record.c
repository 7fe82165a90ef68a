/* Leaves a record of each common kind in its profile.  */

#include "spend.h"

void work (void);

VISIBLE void
think (void)
{
  spend (0.2);
}

int
main (void)
{
  for (int i = 0; i < 5; i++)
    work ();

  think ();
  return 0;
}
