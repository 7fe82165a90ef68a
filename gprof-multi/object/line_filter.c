#include "gprof-multi/object/line_filter.h"

#include "gprof-multi/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  CHILD_MICROSECONDS = 200000,
  MAX_DEATHS = 5,
  EXIT_CANNOT_SERVE = 127,
  MAX_ANSWER_SIZE = 1 << 20
};

/* The timer and the limit last across exec.  */
static _Noreturn void
be_child (const struct line_filter *filter, int socket)
{
  const struct itimerval limit = { .it_value.tv_usec = CHILD_MICROSECONDS };
  const struct rlimit no_core = { 0, 0 };
  sigset_t none;
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  signal (SIGVTALRM, SIG_DFL);
  setrlimit (RLIMIT_CORE, &no_core);
  setitimer (ITIMER_VIRTUAL, &limit, NULL);
  dup2 (socket, STDIN_FILENO);
  dup2 (socket, STDOUT_FILENO);
  dup2 (open ("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  _exit (filter->serve (filter->context) ? EXIT_SUCCESS : EXIT_CANNOT_SERVE);
}

static bool
start (struct line_filter *filter)
{
  int sockets[2];
  if (filter->cannot_serve || filter->deaths >= MAX_DEATHS
      || socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return false;
  filter->stream = fdopen (sockets[0], "r");
  pid_t child = filter->stream ? fork () : -1;
  if (child == 0)
    {
      close (sockets[0]);
      be_child (filter, sockets[1]);
    }
  close (sockets[1]);
  if (child > 0)
    filter->child = child;
  else if (filter->stream)
    fclose (filter->stream);
  else
    close (sockets[0]);
  return child > 0;
}

void
line_filter_stop (struct line_filter *filter)
{
  int status = 0;
  if (!filter->child)
    return;
  shutdown (fileno (filter->stream), SHUT_RDWR);
  fclose (filter->stream);
  TEMP_FAILURE_RETRY (waitpid (filter->child, &status, 0));
  filter->cannot_serve
      = WIFEXITED (status) && WEXITSTATUS (status) == EXIT_CANNOT_SERVE;
  filter->child = 0;
}

static char *
exchange (struct line_filter *filter, const char *line)
{
  char *text = xasprintf ("%s\n", line);
  ssize_t size = (ssize_t)strlen (text);
  bool is_sent = TEMP_FAILURE_RETRY (
                     send (fileno (filter->stream), text, size, MSG_NOSIGNAL))
                 == size;
  text = xreallocarray (text, MAX_ANSWER_SIZE, 1);
  char *end = is_sent && fgets (text, MAX_ANSWER_SIZE, filter->stream)
                  ? strchr (text, '\n')
                  : NULL;
  char *answer = end ? xasprintf ("%.*s", (int)(end - text), text) : NULL;
  free (text);
  if (!answer)
    line_filter_stop (filter);
  return answer;
}

char *
line_filter_ask (struct line_filter *filter, const char *line)
{
  if (strchr (line, '\n'))
    return NULL;
  /* A child that has answered before may just have used up its time.  */
  char *answer = filter->child ? exchange (filter, line) : NULL;
  if (answer || !start (filter))
    return answer;
  answer = exchange (filter, line);
  filter->deaths += !answer;
  return answer;
}
