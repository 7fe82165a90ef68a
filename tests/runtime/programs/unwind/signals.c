/* A handler on an alternate stack, itself interrupted by another.  */

#include "harness.h"

#include <signal.h>
#include <stddef.h>

VISIBLE void
work (void)
{
  for (int turn = 0; turn < 200; turn++)
    SIDE_EFFECT ();
}

VISIBLE void
handler (int number)
{
  interrupt_often (true);
  if (number == SIGUSR1)
    raise (SIGUSR2);
  work ();
  SIDE_EFFECT ();
}

VISIBLE void
scenario (void)
{
  static char space[256 * 1024];
  stack_t stack = { .ss_sp = space, .ss_size = sizeof space };
  struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK };
  sigaltstack (&stack, NULL);
  sigaction (SIGUSR1, &action, NULL);
  sigaction (SIGUSR2, &action, NULL);
  raise (SIGUSR1);
  SIDE_EFFECT ();
}
