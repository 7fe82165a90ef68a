/* Call greet three times and exit with 7.  */

#include "spend.h"

#include <stdio.h>

VISIBLE void
greet (void)
{
  puts ("hello");
}

int
main (void)
{
  for (int i = 0; i < 3; i++)
    greet ();
  return 7;
}
