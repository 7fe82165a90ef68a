/* What a profile says of the run apart from its code: processes, threads, what
   they were doing and when, and how far to trust the figures.  */

#ifndef GPROF_MULTI_MODEL_RUN_H
#define GPROF_MULTI_MODEL_RUN_H

#include "gmon/format.h"
#include "gprof-multi/support/memory.h"

/* What a thread was doing.  */
enum time_state
{
  STATE_RUNNING, /* In user mode, or not known to differ.  */
  STATE_SYSTEM_CALL,
  STATE_PAGE_FAULT,
  STATE_KERNEL,   /* In the kernel for another or an unknown cause.  */
  STATE_RUNNABLE, /* Waiting for a core.  */
  STATE_BLOCKED,
  TIME_STATES
};

static inline bool
is_in_kernel (enum time_state state)
{
  return state >= STATE_SYSTEM_CALL && state <= STATE_KERNEL;
}

struct profile_thread
{
  uint32_t process;
  uint32_t tid;
  char *name;
  uint64_t samples;
  double seconds;
  double kernel_seconds; /* This and the next two are parts of SECONDS.  */
  double blocked_seconds;
  double runnable_seconds; /* Waiting for a core.  */
};

enum process_end
{
  END_EXITED,
  END_EXECED,
  END_SNAPSHOT,
  END_DETACHED, /* Recording ended, and the process ran on.  */
  END_STILL_RUNNING,
  END_ABNORMAL
};

struct profile_process
{
  char *file; /* The profile that it came from.  */
  char *host;
  char *program; /* The path of its executable.  */
  char *command;
  char *title; /* What it has put in the place of its arguments, or NULL.  */
  uint64_t start_ns; /* Since the Epoch.  */
  uint32_t pid;
  uint32_t parent;
  int32_t rank;
  enum process_end end;
  uint64_t samples;
  double seconds;
  double kernel_seconds;
};

/* How far to trust the figures, and how the whole run's time divides.  */
struct quality
{
  enum gmon_clock clock;
  unsigned sources;  /* enum gmon_source.  */
  uint32_t hz_asked; /* The highest of any process.  */
  uint32_t least_hz_asked;
  bool was_paused;
  bool is_paused; /* In a process that is still running.  */
  uint64_t lost_calls;
  uint64_t lost_samples;
  double lost_seconds;
  double unsampled_seconds;
  uint64_t samples_by_end[GMON_WALK_NOT_TAKEN + 1];
  double unsampled_by_cause[GMON_CAUSES];
  double seconds_by_state[TIME_STATES];
  string_list notes;
};

/* A stretch of one thread's time in one stack.  Like all times of a timeline,
   END is in seconds since the profile's START_NS.  */
struct event
{
  double end;
  double seconds;
  uint32_t weight;
};

struct timeline
{
  bool is_kept;     /* Some process was recorded with a timeline.  */
  double kept_from; /* Up to here, some process has dropped its events.  */
  double end;
  VECTOR (struct event) events; /* In no order; loaded only on request.  */
};

/* The stretch of the run that the figures are of.  */
struct window
{
  bool is_set;
  double from;
  double to;
};

#endif
