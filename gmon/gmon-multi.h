/* Controlling gprof-multi's runtime from the profiled program; see
   gmon_start(3).  Nothing needs to be linked.  These functions may be called
   from any thread or library, and do nothing in a run that is not profiled. */

#ifndef GMON_MULTI_H
#define GMON_MULTI_H

#include <errno.h>
#include <sys/auxv.h>

/* Names that start with gmon_multi or GMON_MULTI are not for programs.  The
   runtime answers getauxval for a key that the kernel does not use.  */
#define GMON_MULTI_KEY 0x676d6f6eUL

struct gmon_multi_runtime
{
  unsigned long size; /* Members are only ever added.  */
  void (*control) (int on);
  int (*snapshot) (const char *path);
};

#define GMON_MULTI_INLINE                                                     \
  static __inline__                                                           \
      __attribute__ ((__always_inline__, __no_instrument_function__))

GMON_MULTI_INLINE const struct gmon_multi_runtime *
gmon_multi_find (void)
{
  int saved = errno;
  unsigned long address = getauxval (GMON_MULTI_KEY);
  errno = saved;
#ifdef __cplusplus
  return reinterpret_cast<const gmon_multi_runtime *> (address);
#else
  return (const struct gmon_multi_runtime *)address;
#endif
}

/* Turn recording on, for the whole process.  */
GMON_MULTI_INLINE void
gmon_start (void)
{
  const struct gmon_multi_runtime *runtime = gmon_multi_find ();
  if (runtime)
    runtime->control (1);
}

/* Turn recording off, for the whole process.  */
GMON_MULTI_INLINE void
gmon_stop (void)
{
  const struct gmon_multi_runtime *runtime = gmon_multi_find ();
  if (runtime)
    runtime->control (0);
}

/* Write all that has been recorded so far to PATH.  Return -1 and set errno
   if that fails, otherwise 0.  */
GMON_MULTI_INLINE int
gmon_snapshot (const char *path)
{
  const struct gmon_multi_runtime *runtime = gmon_multi_find ();
  int failure = runtime ? runtime->snapshot (path) : 0;
  if (failure)
    errno = failure;
  return failure ? -1 : 0;
}

#endif
