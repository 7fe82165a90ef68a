/* Ways to start a child that gets no profile.  The scenes that end in "bare"
   start ./tool without any environment, and the "usual" ones with theirs.  */

#include "work.h"

#include <errno.h>
#include <spawn.h>

enum
{
  NOBODY = 65534
};

static char *const tool[] = { "./tool", NULL };

static void
spawn (char *const *environment)
{
  pid_t child;
  steps (3);
  EXPECT (!posix_spawn (&child, tool[0], NULL, NULL, tool, environment));
  EXPECT (waitpid (child, NULL, 0) == child);
  steps (2);
}

static void
exec_bare (void)
{
  steps (5);
  execve (tool[0], tool, (char *[]){ NULL });
}

static void
fork_bare (void)
{
  steps (3);
  if (!fork ())
    execle (tool[0], tool[0], NULL, (char *[]){ NULL });
  EXPECT (wait (NULL) > 0);
  steps (2);
}

static void
spawn_bare (void)
{
  spawn (NULL);
}

static void
system_bare (void)
{
  steps (3);
  EXPECT (!clearenv () && system ("true; ./tool") > 0);
  steps (2);
}

static void
popen_bare (void)
{
  steps (3);
  EXPECT (!clearenv () && pclose (popen ("./tool", "w")) > 0);
  steps (2);
}

static void
through_env_bare (void)
{
  steps (3);
  EXPECT (system ("env -i ./tool") > 0);
  steps (2);
}

static void
spawn_usual (void)
{
  spawn (environ);
}

static void
system_usual (void)
{
  steps (3);
  EXPECT (system ("true; ./tool") > 0);
  steps (2);
}

static void
without_slash_usual (void)
{
  steps (5);
  execv ("tool", tool);
}

static void
exec_bad_address (void)
{
  EXPECT (execv ((const char *)1, tool) == -1 && errno == EFAULT);
  steps (5);
}

static void
fork_as_nobody (void)
{
  EXPECT (!setuid (NOBODY));
  pid_t child = fork ();
  if (!child)
    _exit (0);
  expect_success_of (child);
}

static void
spawn_as_nobody (void)
{
  EXPECT (!setuid (NOBODY));
  spawn (environ);
}

MAIN_OF_SCENES (SCENE (exec_bare), SCENE (fork_bare), SCENE (spawn_bare),
                SCENE (system_bare), SCENE (popen_bare),
                SCENE (through_env_bare), SCENE (spawn_usual),
                SCENE (system_usual), SCENE (without_slash_usual),
                SCENE (exec_bad_address), SCENE (fork_as_nobody),
                SCENE (spawn_as_nobody))
