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

/* Older headers lack these; the numbers are the same on every CPU.  */
#ifndef SYS_clone3
#define SYS_clone3 435
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_landlock_restrict_self
#define SYS_landlock_restrict_self 446
#endif

/* What stands between the runtime and the kernel; state/gate.c sets it.  The
   definition is weak so that this header needs no object file.  */
__attribute__ ((weak)) struct surroundings
{
  /* If not null, whether a sandbox allows CALL: a number and six arguments. */
  bool (*allows) (const long *call);
  bool is_valgrind;
  /* Reading the CPU's time stamp counter, as the vDSO does, may fault.  */
  bool traps_time_stamps;
} surroundings;

static inline bool
may_call (const long call[7])
{
  bool (*allows) (const long *)
      = __atomic_load_n (&surroundings.allows, __ATOMIC_ACQUIRE);
  return !allows || allows (call);
}

/* A call that a sandbox might punish is not made, and fails with EPERM.  */
static inline __attribute__ ((always_inline)) long
system_call (long number, long a, long b, long c, long d, long e, long f)
{
  if (__atomic_load_n (&surroundings.allows, __ATOMIC_RELAXED)
      && !may_call ((long[]){ number, a, b, c, d, e, f }))
    return -EPERM;
  return arch_syscall (number, a, b, c, d, e, f);
}

/* SYSCALL (close, fd), with up to six arguments of any scalar type.  */
#define SYSCALL(name, ...)                                                    \
  SYSCALL_PADDED (system_call, SYS_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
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
  long result = system_call (number, a, b, c, d, e, f);
  return result >= 0 ? result : system_call (number, a, b, c, d, e, f);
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
  /* Valgrind takes that for an error.  Its answer is only "is it mapped".  */
  if (surroundings.is_valgrind)
    return !SYSCALL (mincore, address & -4096UL, 1, &(char){ 0 });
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
