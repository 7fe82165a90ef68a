/* Threads, forks, loading, signals and exceptions, all at once, in two acts.
   The first lasts until a line is read.  After another line comes the second,
   in which all counts are fixed but that of the signals.  Each act ends by
   printing how many signals were handled and how many children started.  */

#include "plugin.h"
#include "work.h"

#include <limits.h>
#include <signal.h>
#include <sys/time.h>

enum
{
  THREADS = 4,
  ROUNDS = 20
};

int throw_and_catch (int times);

static long handled;
static long children;
static int last_round;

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
  for (int round = 0; round < __atomic_load_n (&last_round, __ATOMIC_RELAXED);
       round++)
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
      children++;
      pid_t child = fork ();
      if (!child)
        forked_child ();
      pthread_rwlock_unlock (&forking);
      expect_success_of (child);
    }
  return unused;
}

static void
await_line (void)
{
  EXPECT (getchar () == '\n');
}

static void
act (int rounds)
{
  pthread_t threads[THREADS];
  handled = children = 0;
  last_round = rounds;
  signal (SIGALRM, on_signal);
  for (int i = 0; i < THREADS; i++)
    EXPECT (!pthread_create (&threads[i], NULL, troublemaker, NULL));
  if (rounds == INT_MAX)
    {
      say_ready ();
      await_line ();
      __atomic_store_n (&last_round, 0, __ATOMIC_RELAXED);
    }
  for (int i = 0; i < THREADS; i++)
    EXPECT (!pthread_join (threads[i], NULL));
  signal (SIGALRM, SIG_IGN);
  printf ("%ld %ld\n", handled, children);
  fflush (stdout);
}

int
main (void)
{
  signal (SIGALRM, SIG_IGN);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 300 }, { 0, 300 } }, NULL);
  act (INT_MAX);
  await_line ();
  act (ROUNDS);
  return 0;
}
