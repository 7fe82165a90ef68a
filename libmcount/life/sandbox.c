#include "libmcount/life/sandbox.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/life/process.h"
#include "libmcount/life/profile.h"
#include "libmcount/life/threads.h"
#include "libmcount/sample/observer.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"

#include <sys/prctl.h>

#ifndef PR_SET_SYSCALL_USER_DISPATCH
#define PR_SET_SYSCALL_USER_DISPATCH 59
#endif

#define WHEN " when the program restricted its system calls"
#define CURE "; 'gprof-multi run --source=outside' samples such programs"

enum kind
{
  NO_SANDBOX,
  FILTER,
  /* Strict mode, or the dispatch of calls to the program's own handler.  */
  TOTAL
};

/* It is obeyed once at most, since no wrapper acts after that.  */
static struct restriction total;

static enum kind
kind_of (const long *call)
{
  int what = (int)call[1];
  if (call[0] == SYS_prctl && what == PR_SET_SYSCALL_USER_DISPATCH)
    return call[2] ? TOTAL : NO_SANDBOX;
  if (call[0] == SYS_prctl && what == PR_SET_SECCOMP)
    return call[2] == SECCOMP_MODE_FILTER   ? FILTER
           : call[2] == SECCOMP_MODE_STRICT ? TOTAL
                                            : NO_SANDBOX;
  if (call[0] != SYS_seccomp)
    return NO_SANDBOX;
  /* libseccomp tests the kernel by asking for strict mode with flags.  */
  if (what == SECCOMP_SET_MODE_STRICT && !(int)call[2] && !call[3])
    return TOTAL;
  return what == SECCOMP_SET_MODE_FILTER ? FILTER : NO_SANDBOX;
}

bool
is_sandbox_call (const long *call)
{
  return kind_of (call) != NO_SANDBOX;
}

/* The kernel checks the caller's rights before it reads the instructions.  */
static bool
lacks_right (const long *call)
{
  struct sock_fprog hollow = { 1, NULL };
  return system_call (call[0], call[1], call[2], (long)&hollow, 0, 0, 0)
         == -EACCES;
}

/* A copy of CALL's filter, or NULL if the kernel will refuse it.  */
static struct restriction *
copy_filter (const long *call)
{
  const struct sock_fprog *filter = (const void *)call[3];
  if (!is_readable (call[3]) || !filter->len || filter->len > BPF_MAXINSNS
      || !is_readable ((uintptr_t)filter->filter)
      || !is_readable ((uintptr_t)&filter->filter[filter->len - 1])
      || lacks_right (call))
    return NULL;
  size_t size = filter->len * sizeof *filter->filter;
  struct restriction *copy = keep_bytes (sizeof *copy + size);
  if (!copy)
    return &total;
  copy->count = filter->len;
  memcpy (copy->code, filter->filter, size);
  return copy;
}

static bool had_observer;

/* End whatever cannot go on under COMING, while it can still be ended.  */
static void
give_way (const struct restriction *coming)
{
  static bool has_stopped_sampling;
  signal_set mask = block_signals ();
  bool can_record = gate_meets (NEEDED_TO_RECORD, coming);
  /* The observer would be a thread outside of the sandbox.  */
  had_observer |= observer_stop ();
  if (!can_record)
    {
      NOTE ("recording stopped" WHEN CURE);
      process_halt ();
    }
  else if (!gate_meets (NEEDED_TO_MAP, coming))
    store_reserve_mapped (&own_store);
  else if (!gate_meets (NEEDED_TO_GROW, coming))
    store_reserve (&own_store);
  if (!gate_meets (NEEDED_TO_RECORD | NEEDED_TO_SAMPLE, coming)
      && !EXCHANGE (has_stopped_sampling, true))
    {
      if (can_record && run.settings.hz)
        NOTE ("sampling stopped" WHEN CURE);
      sampling_stop_for_good (&mask);
    }
  profile_flush ();
  restore_signals (mask);
}

struct restriction *
sandbox_prepare (const long *call)
{
  struct restriction *coming
      = kind_of (call) == FILTER ? copy_filter (call) : &total;
  if (!coming)
    return NULL;
  give_way (coming);

  struct timespec moment = { 0, 2 * MILLISECOND };
  long nap[7] = { SYS_nanosleep, (long)&moment };
  bool may_nap = may_call (nap);
  gate_restrict (coming);
  /* Another thread may be just past the gate, or on its way out of a signal
     handler, and the filter may be for all threads.  */
  if (LOAD (has_other_threads) && may_nap)
    arch_syscall (nap[0], nap[1], 0, 0, 0, 0, 0);
  return coming;
}

void
sandbox_settle (struct restriction *restriction, bool has_failed)
{
  if (!restriction)
    return;
  STORE (restriction->has_failed, has_failed);
  if (!EXCHANGE (had_observer, false) || !process_owns_memory ())
    return;
  signal_set mask = block_signals ();
  if (gate_meets (NEEDED_TO_OBSERVE | NEEDED_TO_SAMPLE, NULL))
    observer_start ();
  else
    NOTE ("blocked time is missing from" WHEN);
  restore_signals (mask);
}
