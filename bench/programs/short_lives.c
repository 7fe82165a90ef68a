/* Start COUNT threads or children that end at once, one after another.
   Usage: short_lives threads|forks COUNT  */

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *
do_nothing (void *unused)
{
  return unused;
}

static bool
run_thread (void)
{
  pthread_t thread;
  return !pthread_create (&thread, NULL, do_nothing, NULL)
         && !pthread_join (thread, NULL);
}

static bool
run_child (void)
{
  pid_t child = fork ();
  if (!child)
    _exit (0);
  return child > 0 && waitpid (child, NULL, 0) == child;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  bool forks = strcmp (argv[1], "forks") == 0;
  for (long left = strtol (argv[2], NULL, 10); left > 0; left--)
    if (!(forks ? run_child () : run_thread ()))
      return 1;
  return 0;
}
