#include "libmcount/sample/perf.h"

#include "libmcount/base/calls.h"
#include "libmcount/base/startup.h"
#include "libmcount/state/thread.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

struct request
{
  int64_t period_ns;
  int signal;
  int tid;
};

static bool began_filtered;
static enum { UNTRIED, HARMLESS, DEADLY } filter_verdict;

static bool
is_filtered (void)
{
  return SYSCALL (prctl, PR_GET_SECCOMP) > 0;
}

void
perf_init (void)
{
  began_filtered = is_filtered ();
}

static long
open_event (const struct request *request)
{
  struct perf_event_attr attributes = { .type = PERF_TYPE_SOFTWARE,
                                        .size = PERF_ATTR_SIZE_VER0,
                                        .config = PERF_COUNT_SW_TASK_CLOCK,
                                        .sample_period = request->period_ns,
                                        .exclude_kernel = 1,
                                        .exclude_hv = 1 };
  return SYSCALL (perf_event_open, &attributes, request->tid, -1, -1,
                  PERF_FLAG_FD_CLOEXEC);
}

static void
try_to_survive (void *unused)
{
  (void)unused;
  SYSCALL (prctl, PR_SET_DUMPABLE, 0);
  open_event (&(struct request){ .period_ns = 1000000000 });
}

/* A filter may kill where it could refuse, as systemd's do.  One that came
   with the process is tried in a child that the program cannot see; one of
   the program's own may forbid even that.  */
static bool
is_safe_to_ask (void)
{
  if (!began_filtered)
    return !is_filtered ();
  if (LOAD (filter_verdict) == UNTRIED)
    {
      int status = -1;
      long child = arch_clone (0, NULL, NULL, try_to_survive, NULL);
      if (child > 0)
        SYSCALL (wait4, child, &status, __WCLONE, 0);
      STORE (filter_verdict, status ? DEADLY : HARMLESS);
    }
  return filter_verdict == HARMLESS;
}

/* The mapping keeps the event alive once the descriptor is closed.  */
static long
map_event (void *pointer)
{
  const struct request *request = pointer;
  struct f_owner_ex owner = { F_OWNER_TID, request->tid };
  long fd = open_event (request);
  if (fd < 0)
    return fd;
  long result = SYSCALL (fcntl, fd, F_SETOWN_EX, &owner);
  if (!result)
    result = SYSCALL (fcntl, fd, F_SETSIG, request->signal);
  if (!result)
    result = SYSCALL (fcntl, fd, F_SETFL, O_ASYNC);
  if (!result)
    result
        = SYSCALL (mmap, 0, startup.page_size, PROT_READ, MAP_SHARED, fd, 0);
  SYSCALL (close, fd);
  return result;
}

void *
perf_open (int64_t period_ns, int signal)
{
  struct request request = { period_ns, signal, thread_id () };
  long event
      = is_safe_to_ask () ? with_own_descriptors (map_event, &request) : 0;
  return event > 0 ? (void *)event : NULL;
}

void
perf_close (void *event)
{
  SYSCALL (munmap, event, startup.page_size);
}
