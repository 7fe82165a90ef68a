/* Threads, forks, loading, signals and exceptions, all at once.  It prints how
   many signals were handled; all other counts are fixed.  */

#include "plugin.h"
#include "work.h"

#include <signal.h>
#include <sys/time.h>

enum
{
  ROUNDS = 40
};

int throw_and_catch (int times);

static long handled;

/* glibc's own locks for loading and unwinding do not all survive a fork.  */
static pthread_rwlock_t forking = PTHREAD_RWLOCK_INITIALIZER;

static VISIBLE void
on_signal (int number)
{
  (void)number;
  __atomic_add_fetch (&handled, 1, __ATOMIC_RELAXED);
  step ();
}

static VISIBLE void *
passing_thread (void *unused)
{
  steps (1000);
  return unused;
}

static VISIBLE void
forked_child (void)
{
  steps (1000);
  use_plugin (dlopen ("./one.so", RTLD_NOW), 1, 0);
  in_threads (1, passing_thread, NULL);
  _exit (0);
}

static VISIBLE void *
troublemaker (void *unused)
{
  for (int round = 0; round < ROUNDS; round++)
    {
      pthread_rwlock_rdlock (&forking);
      use_plugin (dlopen (round % 2 ? "./one.so" : "./two.so", RTLD_NOW), 5,
                  1e-5);
      EXPECT (throw_and_catch (10) == 10);
      in_threads (2, passing_thread, NULL);
      pthread_rwlock_unlock (&forking);
      steps (20000);
      if (round % 10)
        continue;
      pthread_rwlock_wrlock (&forking);
      pid_t child = fork ();
      if (!child)
        forked_child ();
      pthread_rwlock_unlock (&forking);
      expect_success_of (child);
    }
  return unused;
}

int
main (void)
{
  signal (SIGALRM, on_signal);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 300 }, { 0, 300 } }, NULL);
  in_threads (4, troublemaker, NULL);
  signal (SIGALRM, SIG_IGN);
  printf ("%ld\n", handled);
  return 0;
}
