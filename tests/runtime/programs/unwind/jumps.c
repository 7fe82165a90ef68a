/* Functions that return twice.  */

#include "harness.h"

#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

static jmp_buf place;

VISIBLE void
jump_back (void)
{
  longjmp (place, 1);
}

VISIBLE void
scenario (void)
{
  static int rounds;
  if (!setjmp (place))
    jump_back ();
  if (rounds++)
    return;
  pid_t child = vfork (); /* NOLINT(clang-analyzer-security.*): under test.  */
  if (child == 0)
    _exit (0);
  waitpid (child, NULL, 0);
}
