#include "gprof-multi/attach/refusals.h"

#include "gprof-multi/attach/procfs.h"
#include "libmcount/base/kernel.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The value of the kernel's setting NAME, or 0.  */
static long
kernel_setting (const char *name)
{
  char text[32] = "", *path = xasprintf ("/proc/sys/kernel/%s", name);
  FILE *file = fopen (path, "re");
  if (file && !fgets (text, sizeof text, file))
    text[0] = 0;
  if (file)
    fclose (file);
  free (path);
  return strtol (text, NULL, 10);
}

bool
may_inspect (int pid)
{
  id_list threads = { 0 };
  procfs_list (pid, &threads);
  int error = ENOENT;
  for (size_t i = 0; i < threads.count && error; i++)
    {
      char link[32], target[1];
      snprintf (link, sizeof link, "/proc/%d/exe", threads.items[i]);
      if (readlink (link, target, sizeof target) >= 0)
        error = 0;
      else if (errno != ENOENT)
        error = errno;
    }
  free (threads.items);
  if (error == ENOENT)
    return fail ("process %d has ended, or is a thread of the kernel", pid);
  return !error
         || fail ("process %d: permission denied, since it belongs to another "
                  "user, has changed its user or is not dumpable; attach as "
                  "root, or with CAP_SYS_PTRACE and CAP_PERFMON",
                  pid);
}

char *
why_no_events (int error)
{
  long paranoia = kernel_setting ("perf_event_paranoid");
  if (error == ENOBUFS)
    return xasprintf (
        "there is too little locked memory for perf events; raise "
        "'ulimit -l' (now %" PRIu64 " KB) or "
        "kernel.perf_event_mlock_kb, or end other profilers",
        resource_limit (RLIMIT_MEMLOCK) >> 10);
  if (error == EMFILE || error == ENFILE)
    return xasprintf (
        "there are too few file descriptors, one for each thread "
        "and CPU; raise 'ulimit -n' (now %" PRIu64 ")",
        resource_limit (RLIMIT_NOFILE));
  if (error == EACCES && paranoia > 2)
    return xasprintf (
        "perf events are refused, since kernel.perf_event_paranoid "
        "is %ld; set it to 2, or get CAP_PERFMON",
        paranoia);
  if (error == EACCES || error == EPERM || error == ENOSYS)
    return xasprintf (
        "perf events are refused (%s), although "
        "kernel.perf_event_paranoid is %ld; a container or a "
        "service must allow perf_event_open, as CAP_PERFMON does",
        strerror (error), paranoia);
  return xasprintf ("the kernel gives no perf events: %s", strerror (error));
}

char *
why_no_kernel_frames (void)
{
  return xasprintf (
      "the kernel's frames are left out, since they need root, or "
      "CAP_PERFMON and CAP_SYSLOG, or kernel.perf_event_paranoid "
      "1 (now %ld) and kernel.kptr_restrict 0",
      kernel_setting ("perf_event_paranoid"));
}

char *
why_no_blocked_stacks (void)
{
  return xasprintf (
      "some blocked time has no stack, which needs CAP_SYS_PTRACE, "
      "or a dumpable process and kernel.yama.ptrace_scope 0 "
      "(now %ld)",
      kernel_setting ("yama/ptrace_scope"));
}
