/* System calls without libc.  They leave errno alone, return a negated error
   number on failure, and may run in a signal handler.  */

#ifndef LIBMCOUNT_KERNEL_H
#define LIBMCOUNT_KERNEL_H

#include "gmon/cpu.h"
#include CPU_HEADER (libmcount/base, syscall.h)

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>

/* SYSCALL (close, fd), with up to six arguments of any scalar type.  */
#define SYSCALL(name, ...)                                                    \
  SYSCALL_PADDED (arch_syscall, SYS_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYSCALL_PADDED(make, number, a, b, c, d, e, f, ...)                   \
  make (number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e),        \
        (long)(f))

/* The same for a call that nothing can stand in for.  Only a tracer or a
   filter makes these fail, so they are tried again; process_start finds out
   whether they fail for good.  */
#define VITAL_SYSCALL(name, ...)                                              \
  SYSCALL_PADDED (try_twice, SYS_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

static inline long
try_twice (long number, long a, long b, long c, long d, long e, long f)
{
  long result = arch_syscall (number, a, b, c, d, e, f);
  return result >= 0 ? result : arch_syscall (number, a, b, c, d, e, f);
}

static inline long
process_id (void)
{
  return VITAL_SYSCALL (getpid);
}

static inline long
thread_id (void)
{
  return VITAL_SYSCALL (gettid);
}

/* Whether the 8 bytes at ADDRESS can be read just now.  The kernel copies the
   mask in before it finds fault with the first argument.  */
static inline bool
is_readable (uintptr_t address)
{
  return address && SYSCALL (rt_sigprocmask, -1, address, 0, 8) == -EINVAL;
}

static inline uint64_t
resource_limit (int resource)
{
  struct rlimit limit = { RLIM_INFINITY, RLIM_INFINITY };
  SYSCALL (prlimit64, 0, resource, 0, &limit);
  return limit.rlim_cur;
}

#endif
