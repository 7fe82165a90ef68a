/* Perf events on other processes' threads.  There is an event for each thread
   and CPU, which new threads inherit, and a ring for each CPU.  */

#ifndef GPROF_MULTI_ATTACH_EVENTS_H
#define GPROF_MULTI_ATTACH_EVENTS_H

#include "gprof-multi/attach/procfs.h"
#include "libmcount/base/perf_ring.h"

struct event_request
{
  int64_t period;
  bool wants_callchains;
  bool follows_children;
  bool begins_at_exec;
};

struct cpu_ring
{
  int cpu;
  int fd; /* Of an event that only holds the ring.  */
  struct perf_ring ring;
  uint64_t due;     /* A drain reads up to here.  */
  uint64_t visible; /* And as much up to here as came earlier.  */
};

struct events
{
  struct perf_event_attr attributes;
  VECTOR (struct cpu_ring) rings;
  id_list descriptors;
  bool counts_strangers; /* Children inherit the events, though unasked.  */
  uint64_t spare[LARGEST_PERF_RECORD / 8];
};

/* What the records say.  Times are on CLOCK_BOOTTIME.  */
struct event_handlers
{
  void (*sample) (void *data, const struct perf_sample *sample, size_t ring);
  void (*mapped) (void *data, int pid, int tid, const struct mapping *);
  void (*named) (void *data, int pid, int tid, const char *name, bool by_exec,
                 int64_t time);
  void (*born) (void *data, int pid, int tid, int creator, int64_t time);
  void (*ended) (void *data, int tid);
  void (*lost) (void *data, uint64_t count);
};

/* Make the rings, as large as locked memory allows.  Return 0 or an error
   number, which is ENOBUFS for want of locked memory.  Close EVENTS either
   way.  */
int events_open (struct events *events, const struct event_request *request);
void events_close (struct events *events);

/* Sample the thread TID and all that it starts.  Return 0 or an error
   number.  */
int events_add_thread (struct events *events, int tid);

/* Whether the recorder may keep the descriptor FD and still open files.  */
bool descriptor_is_spare (int fd);

/* Wait until a ring is filling up or OTHER is readable, for at most NS.  OTHER
   may be -1.  Return whether it is readable.  */
bool events_wait (const struct events *events, int64_t ns, int other);

/* Pass on the records that have arrived, in the order of their times.  */
void events_drain (struct events *events,
                   const struct event_handlers *handlers, void *data);

struct event_totals
{
  int64_t ns;
  uint64_t lost; /* 0 before Linux 6.0.  */
};

/* End the sampling, and say what the kernel has counted.  */
struct event_totals events_stop (const struct events *events);

#endif
