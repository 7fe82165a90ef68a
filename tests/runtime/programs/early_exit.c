/* A library that ends the process before main.  */

#include "work.h"

static __attribute__ ((constructor)) void
give_up (void)
{
  steps (3);
  exit (5);
}
