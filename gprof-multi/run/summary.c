#include "gprof-multi/run/summary.h"

#include "gprof-multi/run/executable.h"
#include "gprof-multi/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  /* More paths than this might not fit on a command line.  */
  MOST_PATHS = 1000
};

/* The terminal sends its signals to the child as well, except for the hangup
   that a session's leader gets.  */
static bool
is_for_child (const siginfo_t *info, pid_t child)
{
  if (info->si_code == SI_KERNEL)
    return info->si_signo == SIGHUP && getsid (0) == getpid ();
  return info->si_code <= 0 && info->si_pid != child;
}

int
run_in_child (int (*exec) (char **), char **command, struct recorder *recorder,
              pid_t *child)
{
  sigset_t awaited, before;
  sigfillset (&awaited);
  sigdelset (&awaited, SIGTSTP);
  sigdelset (&awaited, SIGTTIN);
  sigdelset (&awaited, SIGTTOU);
  sigprocmask (SIG_BLOCK, &awaited, &before);
  sighandler_t on_child = signal (SIGCHLD, SIG_DFL);
  if ((*child = fork ()) == 0)
    {
      signal (SIGCHLD, on_child);
      sigprocmask (SIG_SETMASK, &before, NULL);
      _exit (exec (command));
    }
  if (*child < 0)
    fail ("cannot start %s: %s", command[0], strerror (errno));

  int status = -1;
  siginfo_t info;
  int pending = recorder ? signalfd (-1, &awaited, SFD_CLOEXEC) : -1;
  while (*child > 0 && waitpid (*child, &status, WNOHANG) == 0)
    {
      if (pending >= 0)
        recorder_run (recorder, FOR_EVER, pending);
      if (sigwaitinfo (&awaited, &info) > 0 && is_for_child (&info, *child))
        kill (*child, info.si_signo);
    }
  if (recorder)
    recorder_stop (recorder, WIFSIGNALED (status));
  /* The Ctrl-C that ended the child must not end the summary.  */
  while (sigtimedwait (&awaited, &info, &(struct timespec){ 0 }) > 0)
    continue;
  sigprocmask (SIG_SETMASK, &before, NULL);
  return status;
}

/* Find every file that the settings could have named.  */
static void
find_files (const struct settings *settings, glob_t *files)
{
  bool has_patterns = settings->out[0];
  const char *name = has_patterns              ? settings->out
                     : settings->out_prefix[0] ? settings->out_prefix
                                               : "gmon.out";
  char *pattern = xcalloc (strlen (name) + 8, 2), *end = pattern;
  for (const char *at = name; *at; at++)
    if (has_patterns && *at == '%' && *++at != '%')
      *end++ = '*';
    else
      end += sprintf (end, strchr ("*?[\\", *at) ? "\\%c" : "%c", *at);
  /* The name may be that of a folder.  */
  memcpy (end, "/gmon.out*", sizeof "/gmon.out*");
  glob (pattern, 0, NULL, files);
  memcpy (end, "*", sizeof "*");
  if (name[strlen (name) - 1] != '/')
    glob (pattern, GLOB_APPEND, NULL, files);
  free (pattern);
}

/* PATH's first record; zeros if it is no profile.  */
static struct gmon_process
process_in (const char *path)
{
  struct gmon_header header;
  struct gmon_process process;
  int file = open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  bool is_profile
      = file >= 0 && pread (file, &header, sizeof header, 0) == sizeof header
        && header.version == GMON_FORMAT_VERSION
        && pread (file, &process, sizeof process, (off_t)header.first)
               == sizeof process;
  if (file >= 0)
    close (file);
  return is_profile ? process : (struct gmon_process){ 0 };
}

static void
run_reporter (char **words)
{
  char *self = executable_self ();
  pid_t child = self ? fork () : -1;
  if (child == 0)
    {
      dup2 (STDERR_FILENO, STDOUT_FILENO);
      setenv ("PAGER", "cat", true);
      execv (self, words);
    }
  if (child <= 0)
    fail ("cannot start the report: %s", strerror (errno));
  if (child == 0)
    _exit (EXIT_FAILURE);
  if (child > 0)
    waitpid (child, NULL, 0);
  free (self);
}

void
print_summary (const struct settings *settings, uint64_t since_ns, pid_t first)
{
  glob_t files = { 0 };
  find_files (settings, &files);
  struct gmon_process *processes
      = xcalloc (files.gl_pathc + 1, sizeof *processes);
  const struct gmon_process *own = NULL;
  for (size_t i = 0; i < files.gl_pathc; i++)
    {
      processes[i] = process_in (files.gl_pathv[i]);
      if (processes[i].start_ns >= since_ns
          && (pid_t)processes[i].pid == first)
        own = &processes[i];
    }

  VECTOR (char *) words = { 0 };
  *VECTOR_ADD (&words) = "gprof-multi";
  *VECTOR_ADD (&words) = "--summary";
  *VECTOR_ADD (&words) = "--";
  size_t options = words.count;
  for (size_t i = 0; i < files.gl_pathc; i++)
    if (processes[i].start_ns >= since_ns
        && (!own || processes[i].run == own->run))
      *VECTOR_ADD (&words) = files.gl_pathv[i];
  if (words.count > MOST_PATHS)
    {
      words.items[options] = dirname (words.items[options]);
      words.count = options + 1;
    }
  *VECTOR_ADD (&words) = NULL;
  if (words.items[options])
    run_reporter (words.items);
  else
    warning ("the command left no profile, so there is no summary");
  free (words.items);
  free (processes);
  globfree (&files);
}

void
end_like (int status)
{
  if (WIFSIGNALED (status))
    {
      sigset_t only;
      sigemptyset (&only);
      sigaddset (&only, WTERMSIG (status));
      /* A core dump of this process would replace the child's.  */
      prctl (PR_SET_DUMPABLE, 0);
      signal (WTERMSIG (status), SIG_DFL);
      sigprocmask (SIG_UNBLOCK, &only, NULL);
      raise (WTERMSIG (status));
    }
  exit (WIFSIGNALED (status) ? 128 + WTERMSIG (status) : WEXITSTATUS (status));
}
