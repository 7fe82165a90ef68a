/* Call a library through the PLT, and check that its GOT slot has then been
   bound, so that later calls do not pass through ld.so.  */

#include "plt_library.h"
#include "work.h"

#include <dlfcn.h>

/* The linker puts the GOT between these.  */
extern void *_DYNAMIC[], *_end[];

int
main (void)
{
  EXPECT (count_from (5).members[3] == 8 && halve (5) == 2.5);
  void *function = dlsym (RTLD_DEFAULT, "halve"), **slot = _DYNAMIC;
  while (slot < _end && *slot != function)
    slot++;
  EXPECT (slot < _end);
  step ();
}
