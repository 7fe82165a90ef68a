#include "libmcount/wrap/rings.h"

#include "libmcount/base/bytes.h"
#include "libmcount/signals/masks.h"
#include "libmcount/wrap/wrapper.h"

/* These functions all take their arguments in the same registers.  */
typedef long any_function (long, long, long, long, long, long, long);

/* From <linux/io_uring.h>, which older systems lack.  */
enum
{
  ENTER_GETEVENTS = 1 << 0,
  ENTER_EXT_ARG = 1 << 3,
  ENTER_EXT_ARG_REG = 1 << 6
};

struct extended_arguments
{
  uint64_t mask;
  uint64_t rest[2];
};

/* Call FUNCTION with ARGUMENTS.  MASK, if not null, is the place that may
   point to a signal mask for the wait.  */
static long
call_shielded (void *function, long arguments[7], long *mask)
{
  sigset_t copy = { { 0 } };
  signal_set shield = sampler_shield ();
  if (shield && mask && is_readable (*mask))
    {
      *set_of (&copy) = *set_of ((const sigset_t *)*mask) | shield;
      *mask = (long)&copy;
    }
  const long *a = arguments;
  long result
      = ((any_function *)function) (a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
  sampler_unshield (shield, function);
  return result;
}

/* Call FUNCTION, which has io_uring_enter's arguments from FIRST on.  */
static long
enter (void *function, long arguments[7], int first)
{
  long *own = arguments + first, *mask = &own[4];
  unsigned wanted = (unsigned)own[2], flags = (unsigned)own[3];
  struct extended_arguments extended;
  if (!(flags & ENTER_GETEVENTS) || !wanted)
    return ((any_function *)function) (
        arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
        arguments[5], arguments[6]);
  if (flags & ENTER_EXT_ARG)
    {
      mask = NULL;
      if (!(flags & ENTER_EXT_ARG_REG) && own[5] == sizeof extended
          && is_readable (own[4]))
        {
          own[4] = (long)memcpy (&extended, (void *)own[4], sizeof extended);
          mask = (long *)&extended.mask;
        }
    }
  return call_shielded (function, arguments, mask);
}

long
enter_ring (void *real, const long call[7])
{
  long arguments[7];
  return enter (real, memcpy (arguments, call, sizeof arguments), 1);
}

/* The rest are liburing's, which makes its system calls itself.  */

#define RING_WRAPPER(name, call)                                              \
  WRAPPER (long, name, long a, long b, long c, long d, long e, long f)        \
  {                                                                           \
    long arguments[7] = { a, b, c, d, e, f, 0 };                              \
    void *real = REAL (name);                                                 \
    return call;                                                              \
  }

#define WAITS(name) RING_WRAPPER (name, call_shielded (real, arguments, NULL))

/* The argument with this INDEX is a mask.  */
#define WAITS_UNDER(name, index)                                              \
  RING_WRAPPER (name, call_shielded (real, arguments, &arguments[index]))

RING_WRAPPER (io_uring_enter, enter (real, arguments, 0))
RING_WRAPPER (io_uring_enter2, enter (real, arguments, 0))
WAITS (io_uring_submit_and_wait)
WAITS (io_uring_submit_and_wait_reg)
WAITS (io_uring_wait_cqe)
WAITS (io_uring_wait_cqe_nr)
WAITS (io_uring_wait_cqe_timeout)
WAITS_UNDER (__io_uring_get_cqe, 4)
WAITS_UNDER (io_uring_submit_and_wait_min_timeout, 5)
WAITS_UNDER (io_uring_submit_and_wait_timeout, 4)
WAITS_UNDER (io_uring_wait_cqes, 4)
WAITS_UNDER (io_uring_wait_cqes_min_timeout, 5)
