#include "libmcount/sample/ticks.h"

#include "libmcount/base/clock.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

static bool
have_faults_moved (struct tick_counts *counts)
{
  struct rusage usage = { 0 };
  if (SYSCALL (getrusage, RUSAGE_THREAD, &usage))
    return true;
  long before = counts->faults;
  counts->faults = usage.ru_minflt + usage.ru_majflt;
  return counts->faults != before;
}

bool
is_in_system_call (const ucontext_t *context, uint32_t *number)
{
  if (!arch_is_in_call (context))
    return false;
  *number = (uint32_t)arch_call_number (context);
  return true;
}

struct tick
read_tick (struct tick_counts *counts, const ucontext_t *context)
{
  int64_t user = clock_now (thread_clock (0, USER_TICKS));
  int64_t both = clock_now (thread_clock (0, USER_AND_SYSTEM_TICKS));
  if (user < 0 || both < 0)
    return (struct tick){ 0 };
  struct tick tick = { .user = user - counts->user,
                       .system = both - user - counts->system };
  counts->user = user;
  counts->system = both - user;
  bool has_faulted = have_faults_moved (counts);
  if (!context || tick.system <= 0)
    return tick;
  /* With nohz_full the two times are exact, and both move all the time.
     Interrupts and our own signals also count as system time.  */
  if (is_in_system_call (context, &tick.system_call))
    tick.cause = GMON_CAUSE_SYSTEM_CALL;
  else if (has_faulted && tick.system >= tick.user)
    tick.cause = GMON_CAUSE_PAGE_FAULT;
  return tick;
}
