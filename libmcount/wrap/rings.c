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
  long mask;
  uint64_t rest[2];
};

/* The arguments of a call, and copies of what they point to.  */
struct call
{
  long arguments[7];
  struct extended_arguments extended;
  sigset_t mask;
};

static long
make_call (void *function, const struct call *call)
{
  const long *a = call->arguments;
  return ((any_function *)function) (a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
}

/* MASK, if not null, is the place in CALL that may point to a signal mask for
   the wait.  */
static long
call_shielded (void *function, struct call *call, long *mask)
{
  signal_set shield = sampler_shield ();
  if (shield && mask && is_readable (*mask))
    {
      *set_of (&call->mask) = *set_of ((const sigset_t *)*mask) | shield;
      *mask = (long)&call->mask;
    }
  long result = make_call (function, call);
  sampler_unshield (shield, function, SYS_io_uring_enter);
  return result;
}

/* CALL has io_uring_enter's arguments from FIRST on.  */
static long
enter (void *function, struct call *call, int first)
{
  long *own = call->arguments + first;
  unsigned wanted = (unsigned)own[2], flags = (unsigned)own[3];
  if (!(flags & ENTER_GETEVENTS) || !wanted)
    return make_call (function, call);
  if (!(flags & ENTER_EXT_ARG))
    return call_shielded (function, call, &own[4]);
  if (flags & ENTER_EXT_ARG_REG || own[5] != sizeof call->extended
      || !is_readable (own[4]))
    return call_shielded (function, call, NULL);
  own[4]
      = (long)memcpy (&call->extended, (void *)own[4], sizeof call->extended);
  return call_shielded (function, call, &call->extended.mask);
}

long
enter_ring (void *real, const long arguments[7])
{
  struct call call = { 0 };
  memcpy (call.arguments, arguments, sizeof call.arguments);
  return enter (real, &call, 1);
}

/* The rest are liburing's, which makes its system calls itself.  */

#define RING_WRAPPER(name, result)                                            \
  WRAPPER (long, name, long a, long b, long c, long d, long e, long f)        \
  {                                                                           \
    struct call call = { .arguments = { a, b, c, d, e, f } };                 \
    void *real = REAL (name);                                                 \
    return result;                                                            \
  }

#define WAITS(name) RING_WRAPPER (name, call_shielded (real, &call, NULL))

/* The argument with this INDEX is a mask.  */
#define WAITS_UNDER(name, index)                                              \
  RING_WRAPPER (name, call_shielded (real, &call, &call.arguments[index]))

RING_WRAPPER (io_uring_enter, enter (real, &call, 0))
RING_WRAPPER (io_uring_enter2, enter (real, &call, 0))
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
