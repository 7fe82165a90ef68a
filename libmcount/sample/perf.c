#include "libmcount/sample/perf.h"

#include "libmcount/base/clock.h"
#include "libmcount/base/startup.h"
#include "libmcount/state/thread.h"

#include <fcntl.h>
#include <sys/mman.h>

struct request
{
  struct perf_event_attr *attributes;
  size_t ring_size;
  int signal;
  int tid;
  int64_t opened;
};

static long
send_signals (long fd, const struct request *request)
{
  struct f_owner_ex owner = { F_OWNER_TID, request->tid };
  long error = SYSCALL (fcntl, fd, F_SETOWN_EX, &owner);
  if (!error)
    error = SYSCALL (fcntl, fd, F_SETSIG, request->signal);
  return error ? error : SYSCALL (fcntl, fd, F_SETFL, O_ASYNC);
}

/* The mapping keeps the event alive once the descriptor is closed.  */
static long
map_event (void *pointer)
{
  struct request *request = pointer;
  long fd = SYSCALL (perf_event_open, request->attributes, request->tid, -1,
                     -1, PERF_FLAG_FD_CLOEXEC);
  if (fd < 0)
    return fd;
  request->opened = clock_now (thread_clock (request->tid, EXACT_CPU_TIME));
  long result = SYSCALL (mmap, 0, startup.page_size + request->ring_size,
                         PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  /* That is how the kernel refuses to lock more memory.  */
  if (result == -EPERM)
    result = -ENOMEM;
  long error = result > 0 && request->signal ? send_signals (fd, request) : 0;
  if (error)
    perf_close ((void *)result, request->ring_size);
  SYSCALL (close, fd);
  return error ? error : result;
}

static long
open_event (struct request *request)
{
  struct perf_event_attr *attributes = request->attributes;
  attributes->type = PERF_TYPE_SOFTWARE;
  attributes->size
      = request->ring_size ? PERF_ATTR_SIZE_VER5 : PERF_ATTR_SIZE_VER0;
  attributes->config = PERF_COUNT_SW_TASK_CLOCK;
  attributes->exclude_hv = 1;
  request->tid = thread_id ();
  /* This spares a thread that would be started in vain.  */
  if (!may_call ((long[7]){ SYS_perf_event_open, (long)attributes,
                            request->tid, -1, -1, PERF_FLAG_FD_CLOEXEC }))
    return -EPERM;
  return with_own_descriptors (map_event, request);
}

void *
perf_open (int64_t period_ns, int signal, int64_t *opened)
{
  struct perf_event_attr attributes
      = { .sample_period = period_ns, .exclude_kernel = 1 };
  struct request request = { .attributes = &attributes, .signal = signal };
  long event = open_event (&request);
  if (event <= 0)
    return NULL;
  *opened = request.opened;
  return (void *)event;
}

long
perf_open_ring (struct perf_event_attr *attributes, size_t ring_size)
{
  return open_event (
      &(struct request){ .attributes = attributes, .ring_size = ring_size });
}

void
perf_close (void *event, size_t ring_size)
{
  SYSCALL (munmap, event, startup.page_size + ring_size);
}
