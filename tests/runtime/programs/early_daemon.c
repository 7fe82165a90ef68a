/* A library that goes into the background before main, and there starts the
   program again once the first process has gone.  */

#include "work.h"

#include <spawn.h>

static __attribute__ ((constructor)) void
detach (int argc, char **argv, char **environment)
{
  const char *how = argv[argc - 1];
  char *again[] = { argv[0], "child", NULL }, byte;
  int ends[2];
  if (!strcmp (how, "child"))
    return;
  steps (3);
  EXPECT (!pipe (ends) && !daemon (1, 1));
  /* The pipe ends when the first process has let go of its profile.  */
  close (ends[1]);
  EXPECT (!read (ends[0], &byte, 1));
  if (!strcmp (how, "by_execv"))
    execv (argv[0], again);
  else if (!strcmp (how, "by_execve"))
    execve (argv[0], again, environment);
  else if (!strcmp (how, "by_posix_spawn"))
    exit (posix_spawn (NULL, argv[0], NULL, NULL, again, environment));
}
