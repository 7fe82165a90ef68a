#include "gprof-multi/cli/top_target.h"

#include "gprof-multi/attach/attach.h"
#include "gprof-multi/load/folder.h"
#include "gprof-multi/load/process_head.h"

#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  LOOK_AGAIN_MS = 20
};

static bool
is_live (const char *path)
{
  uint64_t modified_ns;
  return folder_probe (path, &modified_ns) == FOUND_LIVE;
}

/* The profile that process PID is writing itself, or NULL.  */
static char *
own_profile (const char *pid)
{
  char *name = xasprintf ("/proc/%s/maps", pid), *line = NULL, *found = NULL;
  FILE *maps = fopen (name, "re");
  size_t size = 0;
  while (maps && !found && getline (&line, &size, maps) > 0)
    {
      line[strcspn (line, "\n")] = '\0';
      const char *path = strchr (line, '/');
      if (path && strstr (line, " rw-s 00000000 ") && is_live (path))
        found = xstrdup (path);
    }
  if (maps)
    fclose (maps);
  free (line);
  free (name);
  return found;
}

/* A server's first process is mostly idle, so its descendants belong to it, as
   they do when it is attached to.  Their profiles lie beside its own.  */
static bool
find_recording (struct top_target *target, const char *pid)
{
  char *path = own_profile (pid);
  struct process_head head;
  target->has_ancestor = path && process_head_read (path, &head);
  if (target->has_ancestor)
    {
      target->ancestor = head.process;
      target->path = xstrdup (dirname (path));
      free (head.command);
    }
  free (path);
  return target->has_ancestor;
}

/* The recorder outlives top, however that ends, to remove its folder.  */
static _Noreturn void
record (char *folder, char *pid, int line)
{
  signal (SIGHUP, SIG_IGN);
  signal (SIGQUIT, SIG_IGN);
  dup2 (line, STDERR_FILENO);
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  char *words[] = { "attach", "--children", "-o", folder, pid, NULL };
  optind = 0;
  int status = attach_main (COUNT_OF (words) - 1, words);
  signal (SIGINT, SIG_IGN);
  signal (SIGTERM, SIG_IGN);
  shutdown (line, SHUT_WR);
  char byte;
  recv (line, &byte, 1, 0);

  folder_listing files = { 0 };
  folder_list (folder, &files);
  for (size_t i = 0; i < files.count; i++)
    unlink (files.items[i].path);
  rmdir (folder);
  _exit (status);
}

static bool
start_recorder (struct top_target *target, char *pid)
{
  int ends[2];
  target->path
      = xasprintf ("%s/gprof-multi.XXXXXX", getenv ("TMPDIR") ?: P_tmpdir);
  if (!mkdtemp (target->path) || socketpair (AF_UNIX, SOCK_STREAM, 0, ends))
    return fail ("%s: %s", target->path, strerror (errno));
  pid_t child = fork ();
  close (ends[child == 0 ? 0 : 1]);
  if (child == 0)
    record (target->path, pid, ends[1]);
  if (child < 0)
    return fail ("cannot start a recorder: %s", strerror (errno));
  target->recorder = child;
  target->line = ends[0];

  char *first = xasprintf ("%s/gmon.out", target->path);
  struct pollfd ending = { target->line, POLLRDHUP, 0 };
  bool is_recording;
  while (!(is_recording = is_live (first))
         && poll (&ending, 1, LOOK_AGAIN_MS) <= 0)
    continue;
  free (first);
  char said[BUFSIZ];
  ssize_t size = is_recording ? 0 : read (target->line, said, sizeof said);
  if (size > 0)
    fwrite (said, 1, (size_t)size, stderr);
  return is_recording;
}

bool
top_target_open (struct top_target *target, char *operand)
{
  bool is_pid = *operand && !operand[strspn (operand, "0123456789")]
                && access (operand, F_OK) != 0;
  *target = (struct top_target){ .path = is_pid ? NULL : xstrdup (operand) };
  return !is_pid || find_recording (target, operand)
         || start_recorder (target, operand);
}

void
top_target_close (struct top_target *target)
{
  if (target->recorder)
    {
      kill (target->recorder, SIGTERM);
      close (target->line);
      waitpid (target->recorder, NULL, 0);
    }
  free (target->path);
}
