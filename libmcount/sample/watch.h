/* The observer's work: charging the time that threads spend off their cores.
   A signal would cut a sleep short, so a blocked thread's stack is walked from
   outside, and kept only if the thread has not run meanwhile.  */

#ifndef LIBMCOUNT_WATCH_H
#define LIBMCOUNT_WATCH_H

#include "libmcount/sample/accounts.h"

/* What the observer remembers of one thread.  */
struct watch
{
  unsigned life;  /* The thread's LIVES, and ...  */
  unsigned epoch; /* ... the watcher's, for which the rest holds.  */
  int fd;
  int64_t cpu_time;
  int64_t owed; /* Time off its core that is not yet charged.  */
  int64_t name_age;
  struct place resting; /* Where it is blocked, until CPU_TIME moves.  */
};

struct watcher
{
  unsigned epoch;
  struct writer writer;
  struct unwinder unwinder;
  struct stack stack;
};

/* Begin with a new table of descriptors.  */
void watcher_start (struct watcher *watcher);

/* Look at each thread, ELAPSED ns after the last look.  With ELAPSED 0, only
   open the files of new threads.  */
void watch_threads (struct watcher *watcher, int64_t elapsed);

#endif
