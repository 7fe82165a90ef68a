/* The observer's work: charging the time that threads spend off their cores.
   A signal would cut a sleep short, so a blocked thread's stack is walked from
   outside, and kept only if the thread has not run meanwhile.  */

#ifndef LIBMCOUNT_WATCH_H
#define LIBMCOUNT_WATCH_H

#include "libmcount/sample/accounts.h"

/* What is remembered of one thread.  */
struct watch
{
  struct lock lock;
  unsigned life;  /* The thread's LIVES, and ...  */
  unsigned epoch; /* ... the watcher's, for which FD holds.  */
  int fd;
  int proc_tid;         /* Its id in the namespace that /proc belongs to.  */
  int64_t looked;       /* When it was last looked at, or 0 after a pause.  */
  int64_t cpu_time;     /* What its CPU clock showed then.  */
  int64_t owed;         /* Time off its core that is not yet charged.  */
  int64_t named;        /* When its name was last read.  */
  struct place resting; /* Where it is blocked, until CPU_TIME moves.  */
};

struct watcher
{
  unsigned epoch;
  int64_t last_activity; /* When a thread was last seen to do something new. */
  struct writer writer;
  struct unwinder unwinder;
  struct stack stack;
};

/* Begin with a new table of descriptors.  */
void watcher_start (struct watcher *watcher);

/* Open the files of new threads.  */
void watch_prepare (struct watcher *watcher);

/* One look at each thread.  */
struct round
{
  int64_t time;    /* On the monotonic clock.  */
  int64_t stopped; /* For how long the process was stopped since the last.  */
  bool is_called;  /* A thread that has just woken has asked for it.  */
};

/* Return whether every thread is still blocked where it was.  */
bool watch_threads (struct watcher *watcher, const struct round *round);

/* Recording is off, so the time until the next round is not to be charged.  */
void watch_pause (void);

/* The program's threads call these, with signals blocked.  */

/* THREAD is the calling thread, and new.  */
void watch_begin (struct thread *thread);

/* Charge the wait that THREAD has been in since the last look.  WRITER is the
   caller's.  */
void watch_settle (struct thread *thread, struct writer *writer);

#endif
