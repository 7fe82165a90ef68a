/* What the kernel's tick found the calling thread doing.  This needs no
   privilege: the kernel ascribes each tick to user or system time, and the
   interrupted registers tell a system call from a page fault.  */

#ifndef LIBMCOUNT_SAMPLE_TICKS_H
#define LIBMCOUNT_SAMPLE_TICKS_H

#include "gmon/format.h"

#include <stdbool.h>
#include <ucontext.h>

/* The thread's counters when they were last read.  */
struct tick_counts
{
  int64_t user;
  int64_t system;
  long faults;
};

struct tick
{
  /* What the kernel has ascribed since the last reading.  */
  int64_t user;
  int64_t system;
  /* Why the thread was in the kernel, or GMON_CAUSE_UNKNOWN if it was not
     there for work of its own.  */
  enum gmon_cause cause;
  uint32_t system_call;
};

/* CONTEXT is what the tick's signal has interrupted.  With a null one, only
   bring COUNTS up to date.  */
struct tick read_tick (struct tick_counts *counts, const ucontext_t *context);

/* Whether CONTEXT, which was in the kernel, was in a system call.  If so, set
 *NUMBER, perhaps to GMON_UNKNOWN_SYSTEM_CALL.  */
bool is_in_system_call (const ucontext_t *context, uint32_t *number);

#endif
