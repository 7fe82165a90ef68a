/* A library that calls itself at each point of its life.  */

#include "spend.h"

static VISIBLE void
inside (double seconds)
{
  spend (seconds);
}

static VISIBLE __attribute__ ((constructor)) void
on_load (void)
{
  inside (0);
}

static VISIBLE __attribute__ ((destructor)) void
on_unload (void)
{
  inside (0);
}

VISIBLE void
plugin_entry (void (*back) (void), double seconds)
{
  inside (seconds);
  if (back)
    back ();
}
