/* The recorder on a CPU to which recording has not been ported.  */

#include "gprof-multi/attach/recorder.h"

#include "gprof-multi/support/message.h"

struct recorder *
recorder_await (const struct settings *settings, char *const *command)
{
  (void)settings, (void)command;
  fail ("recording has not been ported to this CPU");
  return NULL;
}

struct recorder *
recorder_attach (const struct settings *settings, int pid, bool children)
{
  (void)pid, (void)children;
  return recorder_await (settings, NULL);
}

bool
recorder_run (struct recorder *recorder, int64_t ns, int wake)
{
  (void)recorder, (void)ns, (void)wake;
  return false;
}

const char *
recorder_path (const struct recorder *recorder)
{
  (void)recorder;
  return NULL;
}

void
recorder_stop (struct recorder *recorder, bool was_killed)
{
  (void)recorder, (void)was_killed;
}
