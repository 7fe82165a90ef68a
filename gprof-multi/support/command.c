#include "gprof-multi/support/command.h"

#include "gprof-multi/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Return 0 or an error number.  */
static int
start (const char *const argv[], int out, pid_t *child)
{
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_adddup2 (&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_addopen (&actions, STDIN_FILENO, "/dev/null",
                                    O_RDONLY, 0);
  posix_spawn_file_actions_addopen (&actions, STDERR_FILENO, "/dev/null",
                                    O_WRONLY, 0);
  int error = posix_spawnp (child, argv[0], &actions, NULL,
                            (char *const *)argv, environ);
  posix_spawn_file_actions_destroy (&actions);
  return error;
}

char *
command_output (const char *const argv[])
{
  int ends[2];
  if (pipe2 (ends, O_CLOEXEC))
    return NULL;
  pid_t child;
  int error = start (argv, ends[1], &child);
  close (ends[1]);

  char *text = NULL;
  size_t size = 0;
  FILE *in = fdopen (ends[0], "r");
  bool is_empty = getdelim (&text, &size, '\0', in) < 0;
  fclose (in);

  int status = 0;
  if (!error && waitpid (child, &status, 0) == child && status)
    error = EIO;
  if (!error && !is_empty)
    return text;
  free (text);
  errno = error;
  return error ? NULL : xstrdup ("");
}
