/* situations NAME: spends its time in one kind of place that is hard to unwind
   from.  */

#include "spend.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#define SECONDS 0.3

/* Repeat the next statement for a while, with little time spent on asking.  */
#define OVER_AND_OVER(batch)                                                  \
  while (seconds_on (CLOCK_THREAD_CPUTIME_ID) < SECONDS)                      \
    for (int turn = 0; turn < (batch); turn++)

VISIBLE void
work (void)
{
  spend (SECONDS);
}

VISIBLE void
handler (int number)
{
  (void)number;
  work ();
}

VISIBLE void
in_signal (void)
{
  static char space[64 * 1024];
  stack_t stack = { .ss_sp = space, .ss_size = sizeof space };
  struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK };
  sigaltstack (&stack, NULL);
  sigaction (SIGUSR1, &action, NULL);
  raise (SIGUSR1);
}

VISIBLE void
in_clock (void)
{
  OVER_AND_OVER (10000) seconds_on (CLOCK_MONOTONIC);
}

VISIBLE void
tiny (void)
{
  SIDE_EFFECT ();
}

VISIBLE void
in_hooks (void)
{
  OVER_AND_OVER (100000) tiny ();
}

VISIBLE void
coroutine (void)
{
  work ();
}

VISIBLE void
in_coroutine (void)
{
  static char space[64 * 1024];
  ucontext_t outside, inside;
  getcontext (&inside);
  inside.uc_stack = (stack_t){ .ss_sp = space, .ss_size = sizeof space };
  inside.uc_link = &outside;
  makecontext (&inside, coroutine, 0);
  swapcontext (&outside, &inside);
}

VISIBLE void *
load_and_unload (void *path)
{
  OVER_AND_OVER (1)
  {
    void *library = dlopen (path, RTLD_LAZY);
    if (!library)
      abort ();
    ((void (*) (void))dlsym (library, "scenario")) ();
    dlclose (library);
  }
  return NULL;
}

VISIBLE void
in_loader (void)
{
  pthread_t other;
  pthread_create (&other, NULL, load_and_unload, "./one.so");
  load_and_unload ("./two.so");
  pthread_join (other, NULL);
}

VISIBLE void
descend (int depth)
{
  if (depth > 1)
    descend (depth - 1);
  else
    work ();
}

VISIBLE void
in_depth (void)
{
  descend (2000);
}

VISIBLE void
in_abyss (void)
{
  descend (5000);
}

int
main (int argc, char **argv)
{
  void (*situation) (void) = argc == 2 ? dlsym (RTLD_DEFAULT, argv[1]) : NULL;
  if (!situation)
    return 2;
  situation ();
  return 0;
}
