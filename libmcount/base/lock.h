/* Keeping signal handlers and other threads out of the runtime's rare paths.
   A lock is only taken with signals blocked, so that no handler can wait for
   the code that it interrupted, or jump out of it.  */

#ifndef LIBMCOUNT_LOCK_H
#define LIBMCOUNT_LOCK_H

#include "libmcount/base/kernel.h"

#include <signal.h>

/* Signals as the kernel has them: bit N - 1 for signal N.  */
typedef uint64_t signal_set;

#define SIGNAL_BIT(number) ((signal_set)1 << ((number)-1))

/* A fault in the profile's mapping must reach its handler at any time.  */
#define BLOCKABLE_SIGNALS (~SIGNAL_BIT (SIGBUS))

/* Return the mask from before.  */
static inline signal_set
change_signal_mask (int how, signal_set set)
{
  signal_set before = 0;
  VITAL_SYSCALL (rt_sigprocmask, how, &set, &before, sizeof set);
  return before;
}

static inline signal_set
block_signals (void)
{
  return change_signal_mask (SIG_BLOCK, BLOCKABLE_SIGNALS);
}

static inline void
restore_signals (signal_set mask)
{
  change_signal_mask (SIG_SETMASK, mask);
}

/* Those that the calling thread blocks and that wait for it or its process. */
static inline signal_set
pending_signals (void)
{
  signal_set pending = 0;
  SYSCALL (rt_sigpending, &pending, sizeof pending);
  return pending;
}

/* Discard one pending instance of a blocked signal.  */
void discard_signal (int number);

/* The index of KEY among COUNT slots, where it takes the first null one if it
   is new; COUNT if KEY is null or there is no room.  */
size_t claim_slot (void **slots, size_t count, void *key);

/* A zeroed lock is free.  */
struct lock
{
  int state;
};

void lock_take (struct lock *lock);
void lock_release (struct lock *lock);

/* Block signals and take LOCK; return the mask that lock_end restores.  */
static inline signal_set
lock_begin (struct lock *lock)
{
  signal_set mask = block_signals ();
  lock_take (lock);
  return mask;
}

static inline void
lock_end (struct lock *lock, signal_set mask)
{
  lock_release (lock);
  restore_signals (mask);
}

#define LOAD(place) __atomic_load_n (&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value)                                                   \
  __atomic_store_n (&(place), value, __ATOMIC_RELEASE)
#define ATOMIC_ADD(place, value)                                              \
  __atomic_add_fetch (&(place), value, __ATOMIC_SEQ_CST)
#define ATOMIC_OR(place, value)                                               \
  __atomic_or_fetch (&(place), value, __ATOMIC_SEQ_CST)
#define EXCHANGE(place, value)                                                \
  __atomic_exchange_n (&(place), value, __ATOMIC_SEQ_CST)

#endif
