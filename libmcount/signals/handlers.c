#include "libmcount/signals/handlers.h"

#include "libmcount/signals/kernel-action.h"

enum
{
  LAST_SIGNAL = 64
};

static struct lock lock;
static bool stack_is_tight;
static bool has_had_handler;
static signal_set shared_signals;

/* For each signal, the bits of its mask that are not as the program asked.  */
static signal_set alterations[LAST_SIGNAL + 1];

static signal_set
alteration_for (const struct kernel_action *asked)
{
  if (!has_handler (asked))
    return 0;
  if (stack_is_tight && asked->flags & SA_ONSTACK)
    return ~asked->mask & claimed_signals & SIGNAL_BIT (SAMPLE_SIGNAL);
  return asked->mask & claimed_signals & ~shared_signals
         & ~SIGNAL_BIT (SIGBUS);
}

static void
review_actions (void)
{
  for (int number = 1; number <= LAST_SIGNAL; number++)
    {
      struct kernel_action action = { 0 };
      if (is_claimed (number) || kernel_sigaction (number, NULL, &action))
        continue;
      action.mask ^= alterations[number];
      signal_set alteration = alteration_for (&action);
      action.mask ^= alteration;
      if (alteration != alterations[number]
          && !kernel_sigaction (number, &action, NULL))
        alterations[number] = alteration;
    }
}

int
other_sigaction (__typeof__ (sigaction) *real, int number,
                 const struct sigaction *action, struct sigaction *old)
{
  if (number < 1 || number > LAST_SIGNAL)
    return real (number, action, old);
  struct sigaction altered = action ? *action : (struct sigaction){ 0 };
  struct kernel_action asked = to_kernel_action (&altered);
  signal_set mask = lock_begin (&lock);
  signal_set alteration = alteration_for (&asked);
  has_had_handler |= has_handler (&asked);
  *set_of (&altered.sa_mask) ^= alteration;
  int result = real (number, action ? &altered : NULL, old);
  if (!result && old)
    *set_of (&old->sa_mask) ^= alterations[number];
  if (!result && action)
    alterations[number] = alteration;
  lock_end (&lock, mask);
  return result;
}

void
handlers_action_replaced (int number, void *handler)
{
  if (has_handler (&(struct kernel_action){ .handler = handler }))
    STORE (has_had_handler, true);
  if (number < 1 || number > LAST_SIGNAL || !alterations[number])
    return;
  signal_set mask = lock_begin (&lock);
  alterations[number] = 0;
  lock_end (&lock, mask);
}

void
handlers_avoid_nesting (void)
{
  signal_set mask = lock_begin (&lock);
  if (!EXCHANGE (stack_is_tight, true))
    review_actions ();
  lock_end (&lock, mask);
}

void
handlers_share (int number, bool is_shared)
{
  signal_set mask = lock_begin (&lock);
  has_had_handler |= is_shared;
  if (is_shared != !!(shared_signals & SIGNAL_BIT (number)))
    {
      shared_signals ^= SIGNAL_BIT (number);
      if (number != SIGBUS)
        review_actions ();
    }
  lock_end (&lock, mask);
}

bool
handlers_may_have_run (void)
{
  bool found = LOAD (has_had_handler);
  /* Only the kernel knows of those that a raw system call has set.  */
  for (int number = 1; number <= LAST_SIGNAL && !found; number++)
    {
      struct kernel_action action = { 0 };
      found = !(SIGNAL_BIT (number) & (claimed_signals | LIBC_SIGNALS))
              && !kernel_sigaction (number, NULL, &action)
              && has_handler (&action);
    }
  return found;
}

void
handlers_forget_parent (void)
{
  lock = (struct lock){ 0 };
}
