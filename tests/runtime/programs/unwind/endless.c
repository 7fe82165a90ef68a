/* Built without unwind data or frame pointers, scenario gives no hint of its
   caller: it never returns.  */

#include "harness.h"

#include <stdlib.h>

VISIBLE void
work (void)
{
  spend (0.3);
}

VISIBLE void
scenario (void)
{
  work ();
  exit (0);
}
