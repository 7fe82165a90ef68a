/* Things that happen at the same moment.  */

#include "work.h"

#include <spawn.h>
#include <stdbool.h>

static volatile bool is_done;
static pthread_t main_thread;

static void
take_signal (int number)
{
  (void)number;
}

static void *
send_bus_errors (void *unused)
{
  while (!is_done)
    pthread_kill (main_thread, SIGBUS);
  return unused;
}

static void
bus_errors_during_sigaction (void)
{
  struct sigaction action = { .sa_handler = take_signal };
  pthread_t sender;
  main_thread = pthread_self ();
  EXPECT (!sigaction (SIGBUS, &action, NULL));
  EXPECT (!pthread_create (&sender, NULL, send_bus_errors, NULL));
  while (seconds_on (CLOCK_PROCESS_CPUTIME_ID) < 0.3)
    EXPECT (!sigaction (SIGBUS, &action, NULL));
  is_done = true;
  EXPECT (!pthread_join (sender, NULL));
  steps (5);
}

static void *
toggle_evenly (void *unused)
{
  for (int i = 0; i < 2000; i++)
    raise (SIGUSR2);
  return unused;
}

/* Recording is on again after each round.  */
static void
toggles_at_once (void)
{
  for (int round = 0; round < 5; round++)
    {
      in_threads (4, toggle_evenly, NULL);
      step ();
    }
}

static void *
spawn_children (void *unused)
{
  for (int i = 0; i < 5; i++)
    {
      pid_t child;
      EXPECT (!posix_spawnp (&child, "true", NULL, NULL,
                             (char *[]){ "true", NULL }, environ));
      expect_success_of (child);
    }
  return unused;
}

static __attribute__ ((constructor)) void
before_main (int argc, char **argv)
{
  if (argc > 1 && !strcmp (argv[1], "spawns_before_main"))
    in_threads (4, spawn_children, NULL);
}

static void
spawns_before_main (void)
{
  steps (5);
}

MAIN_OF_SCENES (SCENE (bus_errors_during_sigaction), SCENE (toggles_at_once),
                SCENE (spawns_before_main))
