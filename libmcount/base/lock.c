#include "libmcount/base/lock.h"

#include <linux/futex.h>
#include <time.h>

enum
{
  FREE,
  HELD,
  CONTENDED
};

void
lock_take (struct lock *lock)
{
  /* A sandbox that begins during the wait may forbid the wake-up.  */
  static const struct timespec patience = { 0, 100000000 };
  if (EXCHANGE (lock->state, HELD) != FREE)
    while (EXCHANGE (lock->state, CONTENDED) != FREE)
      SYSCALL (futex, &lock->state, FUTEX_WAIT_PRIVATE, CONTENDED, &patience);
}

void
lock_release (struct lock *lock)
{
  if (EXCHANGE (lock->state, FREE) == CONTENDED)
    VITAL_SYSCALL (futex, &lock->state, FUTEX_WAKE_PRIVATE, 1);
}

size_t
claim_slot (void **slots, size_t count, void *key)
{
  for (size_t i = 0; key && i < count; i++)
    {
      void *owner = NULL;
      if (__atomic_compare_exchange_n (&slots[i], &owner, key, false,
                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
          || owner == key)
        return i;
    }
  return count;
}

void
discard_signal (int number)
{
  signal_set set = SIGNAL_BIT (number);
  struct timespec no_wait = { 0, 0 };
  SYSCALL (rt_sigtimedwait, &set, 0, &no_wait, sizeof set);
}
