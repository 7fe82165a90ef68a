/* A coroutine that yields once and then ends.  */

#include "harness.h"

#include <ucontext.h>

static ucontext_t outside, inside;

VISIBLE void
work (void)
{
  for (int turn = 0; turn < 300; turn++)
    SIDE_EFFECT ();
}

VISIBLE void
coroutine (void)
{
  work ();
  swapcontext (&inside, &outside);
  work ();
  SIDE_EFFECT ();
}

VISIBLE void
scenario (void)
{
  static char space[256 * 1024];
  getcontext (&inside);
  inside.uc_stack = (stack_t){ .ss_sp = space, .ss_size = sizeof space };
  inside.uc_link = &outside;
  makecontext (&inside, coroutine, 0);
  swapcontext (&outside, &inside);
  swapcontext (&outside, &inside);
  SIDE_EFFECT ();
}
