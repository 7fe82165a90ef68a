/* Every way in which a program blocks signals.  */

#include "libmcount/signals/masks.h"
#include "libmcount/life/process.h"
#include "libmcount/signals/actions.h"
#include "libmcount/state/run.h"
#include "libmcount/wrap/wrapper.h"

static int
change_mask (__typeof__ (sigprocmask) *real, int how, const sigset_t *set,
             sigset_t *old)
{
  bool is_valid = how == SIG_BLOCK || how == SIG_UNBLOCK || how == SIG_SETMASK;
  if ((set && !is_valid) || !masks_concerned (set))
    return real (how, set, old);
  if (!process_owns_memory ())
    {
      masks_leave_to_child ();
      return real (how, set, old);
    }
  /* A program that blocks the sampling signal by name has a use for it.  Once
     the samples have left it, its mask is real, and survives siglongjmp.  */
  if (set && how != SIG_UNBLOCK && *set_of (set) & own_sample_signal ())
    signals_expect (*set_of (set) & ~only_signal (run.settings.signal));
  signal_set before
      = set ? masks_change (how, *set_of (set)) : masks_change (SIG_BLOCK, 0);
  if (old)
    *set_of (old) = before;
  return 0;
}

WRAPPER (int, sigprocmask, int how, const sigset_t *set, sigset_t *old)
{
  return change_mask (REAL (sigprocmask), how, set, old);
}

WRAPPER (int, pthread_sigmask, int how, const sigset_t *set, sigset_t *old)
{
  return change_mask (REAL (pthread_sigmask), how, set, old);
}

/* The System V and BSD calls, in terms of sigprocmask.  */
static signal_set
change_by_bits (__typeof__ (sigprocmask) *real, int how, signal_set bits)
{
  sigset_t set = { { bits } }, old = { { 0 } };
  change_mask (real, how, &set, &old);
  return *set_of (&old);
}

#define ONE_SIGNAL(name, how)                                                 \
  WRAPPER (int, name, int number)                                             \
  {                                                                           \
    if (!is_claimed (number))                                                 \
      return REAL (name) (number);                                            \
    change_by_bits (REAL (sigprocmask), how, SIGNAL_BIT (number));            \
    return 0;                                                                 \
  }

ONE_SIGNAL (sighold, SIG_BLOCK)
ONE_SIGNAL (sigrelse, SIG_UNBLOCK)

WRAPPER (int, sigblock, unsigned bits)
{
  return (int)change_by_bits (REAL (sigprocmask), SIG_BLOCK, bits);
}

WRAPPER (int, sigsetmask, unsigned bits)
{
  return (int)change_by_bits (REAL (sigprocmask), SIG_SETMASK, bits);
}

WRAPPER (int, siggetmask, void)
{
  return (int)change_by_bits (REAL (sigprocmask), SIG_BLOCK, 0);
}

/* libc loads the mask from the context itself, so the context is changed.  */
static void
take_over_context (ucontext_t *context)
{
  signal_set *mask = set_of (&context->uc_sigmask);
  if (*mask & claimed_signals)
    *mask = masks_take_over (*mask);
}

WRAPPER (int, setcontext, ucontext_t *context)
{
  take_over_context (context);
  return REAL (setcontext) (context);
}

WRAPPER (int, swapcontext, ucontext_t *saved, ucontext_t *context)
{
  take_over_context (context);
  return REAL (swapcontext) (saved, context);
}
