#include "gprof-multi/attach/interrupts.h"

#include "gprof-multi/support/duration.h"
#include "gprof-multi/support/message.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>

bool
read_time_limit (const char *command, const char *text, int64_t *ns)
{
  double seconds;
  if (!parse_duration (text, &seconds) || seconds <= 0)
    return fail ("%s: --for=%s is not " DURATION_EXAMPLES, command, text);
  *ns = seconds < 1e9 ? (int64_t)(seconds * 1e9)
                      : INT64_C (1000000000000000000);
  return true;
}

int
watch_interrupts (void)
{
  sigset_t signals;
  struct sigaction hangup;
  sigemptyset (&signals);
  sigaddset (&signals, SIGINT);
  sigaddset (&signals, SIGTERM);
  sigaction (SIGHUP, NULL, &hangup);
  /* A blocked signal arrives even if it is ignored, as nohup has it.  */
  if (hangup.sa_handler != SIG_IGN)
    sigaddset (&signals, SIGHUP);
  sigprocmask (SIG_BLOCK, &signals, NULL);
  int fd = signalfd (-1, &signals, SFD_CLOEXEC);
  if (fd < 0)
    fail ("cannot watch for Ctrl-C: %s", strerror (errno));
  return fd;
}
