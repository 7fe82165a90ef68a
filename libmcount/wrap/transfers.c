/* Calls that move data and that the toggle signal must not end.  SA_RESTART
   does not cover sockets with a timeout, nor System V IPC.  A socket's timeout
   begins anew, which does less harm than an error.  */

#include "libmcount/wrap/retry.h"

#define RETRY_USE WRAP_FOR_TOGGLE

/* libc's functions take their arguments in the same registers.  */
#define AS_BEFORE(type, name)                                                 \
  REPEATED (type, name, (long a, long b, long c, long d, long e, long f),     \
            (a, b, c, d, e, f))

AS_BEFORE (int, accept)
AS_BEFORE (int, accept4)
AS_BEFORE (int, connect)
AS_BEFORE (long, read)
AS_BEFORE (long, __read_chk)
AS_BEFORE (long, readv)
AS_BEFORE (long, recv)
AS_BEFORE (long, __recv_chk)
AS_BEFORE (long, recvfrom)
AS_BEFORE (long, recvmsg)
AS_BEFORE (int, recvmmsg)
AS_BEFORE (long, send)
AS_BEFORE (long, sendto)
AS_BEFORE (long, sendmsg)
AS_BEFORE (int, sendmmsg)
AS_BEFORE (long, write)
AS_BEFORE (long, writev)
AS_BEFORE (long, msgrcv)
AS_BEFORE (int, msgsnd)
AS_BEFORE (int, semop)

/* clang-format off */
REPEATED (long, __recvfrom_chk,
          (long a, long b, long c, long d, long e, long f, long g),
          (a, b, c, d, e, f, g))
RETRIED (int, semtimedop,
         (int id, void *list, size_t count, time_limit timeout),
         timeout, (id, list, count, timeout), (id, list, count, TIME_LEFT))
RETRIED (int, aio_suspend, (void *list, int count, time_limit timeout),
         timeout, (list, count, timeout), (list, count, TIME_LEFT))
/* clang-format on */

BIND (aio_suspend64, wrap_aio_suspend, WRAP_FOR_TOGGLE);
