/* Recording processes from outside.  They are never stopped or signalled, and
   run on if the recorder dies.  */

#ifndef GPROF_MULTI_ATTACH_RECORDER_H
#define GPROF_MULTI_ATTACH_RECORDER_H

#include "gmon/settings.h"

#define FOR_EVER INT64_MAX

struct recorder;

/* Start recording the process PID, and with CHILDREN its descendants, present
   and future.  NULL after a message.  */
struct recorder *recorder_attach (const struct settings *settings, int pid,
                                  bool children);

/* Prepare to record the next child of this process and its descendants, from
   when it runs COMMAND.  NULL after a message.  */
struct recorder *recorder_await (const struct settings *settings,
                                 char *const *command);

/* Record for NS nanoseconds, or until the descriptor WAKE is readable; it may
   be -1.  The profiles are then up to date.  False if all processes have
   ended.  Samples get lost while the caller is away for over 100 ms.  */
bool recorder_run (struct recorder *recorder, int64_t ns, int wake);

/* The profile of the first process, which changes when that runs exec.  */
const char *recorder_path (const struct recorder *recorder);

/* Finish the profiles and free RECORDER.  WAS_KILLED says that a signal is
   known to have ended the first process.  */
void recorder_stop (struct recorder *recorder, bool was_killed);

#endif
