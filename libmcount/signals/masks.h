/* Signal masks.  A signal that the runtime needs stays unblocked in the kernel
   when the program blocks it, and the thread pretends that it is blocked.  */

#ifndef LIBMCOUNT_SIGNALS_MASKS_H
#define LIBMCOUNT_SIGNALS_MASKS_H

#include "libmcount/base/lock.h"

#define UNBLOCKABLE_SIGNALS (SIGNAL_BIT (SIGKILL) | SIGNAL_BIT (SIGSTOP))

/* glibc does not let a program block the signals that it uses itself.  */
#define LIBC_SIGNALS (SIGNAL_BIT (32) | SIGNAL_BIT (33))

/* The signals that the runtime handles; see actions.h.  */
extern signal_set claimed_signals;

/* Those of them that take samples, or have done so.  */
extern signal_set sample_signals;

/* The one that takes samples now, or 0.  When it changes, each thread goes on
   with its own SAMPLE_SIGNAL until it calls masks_follow.  */
extern int sample_signal;

/* A sandbox has kept a timer from being deleted, so its signal stays ours.  */
extern bool has_stray_timer;

static inline bool
is_claimed (int number)
{
  return number > 0 && number <= 64 && claimed_signals & SIGNAL_BIT (number);
}

/* The set that holds NUMBER alone, or the empty set for 0.  */
static inline signal_set
only_signal (int number)
{
  return number ? SIGNAL_BIT (number) : 0;
}

/* The signal that samples the calling thread, as a set.  */
signal_set own_sample_signal (void);

/* The signals that must be able to reach the calling thread.  */
signal_set needed_signals (void);

/* siglongjmp and the return from a handler restore a mask behind the
   wrappers' backs.  So the thread pretends to block BLOCKED only while
   WITNESS, the signals that were really blocked along with them, still are. */
struct pretence
{
  signal_set blocked;
  signal_set witness;
};

extern __thread struct pretence mask_pretence;

/* The part of a sigset_t that the kernel uses.  */
static inline signal_set *
set_of (const sigset_t *set)
{
  return (signal_set *)set->__val;
}

/* What the thread pretends to block while the kernel's mask is REAL.  */
static inline signal_set
pretended_blocked (signal_set real)
{
  return ~real & mask_pretence.witness ? 0 : mask_pretence.blocked;
}

/* The program wants the mask WANTED; return the one for the kernel.  */
signal_set masks_take_over (signal_set wanted);

/* Have the calling thread sampled by the current signal.  Signals are blocked,
   and *MASK is the mask that the caller will restore.  */
void masks_follow (signal_set *mask);

/* Keep a sampling signal of the program's own pending in this thread, until
   the thread next changes its mask.  Signals are blocked.  */
void masks_hold_sample_signal (void);

/* Called when the calling thread's SAMPLE_SIGNAL or HOLDS_SAMPLE_SIGNAL has
   changed.  */
extern void (*on_sample_signal_change) (void);

/* Whether a change by SET, which may be null, concerns the runtime.  */
bool masks_concerned (const sigset_t *set);

/* sigprocmask, for a valid HOW.  Return the mask from before.  */
signal_set masks_change (int how, signal_set set);

/* Really block what is pretended, for a child or a wait to inherit; and
   unblock it again, given the result.  */
signal_set masks_make_real (void);
void masks_pretend_again (signal_set blocked);

/* A vfork child, which has its parent's variables, is about to use its mask.
   From now on that mask is the real one.  */
void masks_leave_to_child (void);

#endif
