#include "gprof-multi/attach/generated.h"

#include "gprof-multi/attach/procfs.h"
#include "libmcount/base/clock.h"
#include "libmcount/runtimes/jit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct generated
{
  struct memory code;
  int tid;
  /* Java writes its map as it ends, when /proc no longer leads to it.  */
  int root_fd;
  struct jit jit;
};

static size_t
read_code (struct memory *code, uintptr_t address, void *to, size_t size)
{
  return read_remote (((struct generated *)code)->tid, address, to, size);
}

struct generated *
generated_open (int pid, struct store *store)
{
  struct process_identity identity;
  struct task_status status;
  if (!procfs_identity (pid, &identity) || !procfs_status (pid, &status))
    return NULL;
  int64_t age = clock_now (CLOCK_BOOTTIME) - status.born;
  struct jit_process process
      = { .pid = identity.inner_pid,
          .outer_pid = pid,
          .uid = identity.user,
          .start_ns = clock_now (CLOCK_REALTIME) - age };
  struct generated *generated = xcalloc (1, sizeof *generated);
  generated->code.read = read_code;
  generated->root_fd = procfs_open (pid, "root");
  snprintf (process.root, sizeof process.root, "/proc/self/fd/%d",
            generated->root_fd);
  jit_start (&generated->jit, store, &process);
  return generated;
}

gmon_ref
generated_name_frames (struct generated *generated, int tid,
                       struct stack *stack, int64_t time)
{
  generated->tid = tid;
  /* The clocks differ by the time that the machine has been suspended.  */
  if (time)
    time += clock_now (CLOCK_MONOTONIC) - clock_now (CLOCK_BOOTTIME);
  return jit_name_frames (&generated->jit, &generated->code, stack, time,
                          generated);
}

void
generated_close (struct generated *generated)
{
  if (!generated)
    return;
  generated->tid = generated->jit.process.outer_pid;
  jit_finish (&generated->jit, &generated->code);
  jit_free (&generated->jit);
  if (generated->root_fd >= 0)
    close (generated->root_fd);
  free (generated);
}
