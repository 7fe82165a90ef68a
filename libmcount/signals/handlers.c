#include "libmcount/signals/handlers.h"

#include "libmcount/signals/entry.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"

enum
{
  LAST_SIGNAL = 64
};

/* A writer fills the version that is not in use and then counts the change,
   so that a reader never waits.  */
static struct
{
  struct kernel_action versions[2];
  unsigned changes;
} theirs[LAST_SIGNAL + 1];

static struct lock lock;
static bool has_had_handler;
static bool is_released;
static unsigned spawning_threads;

/* Even SIGBUS is blocked, since its handler may set an action.  Nothing here
   touches the profile.  */
static signal_set
begin_change (void)
{
  signal_set mask = change_signal_mask (SIG_BLOCK, ~(signal_set)0);
  lock_take (&lock);
  return mask;
}

struct kernel_action
their_action (int number)
{
  for (;;)
    {
      unsigned changes = LOAD (theirs[number].changes);
      struct kernel_action action = theirs[number].versions[changes % 2];
      __atomic_thread_fence (__ATOMIC_ACQUIRE);
      if (changes == LOAD (theirs[number].changes))
        return action;
    }
}

static void
keep (int number, const struct kernel_action *action)
{
  unsigned changes = theirs[number].changes + 1;
  /* These two pair with the fence and the first load in their_action.  */
  __atomic_thread_fence (__ATOMIC_RELEASE);
  theirs[number].versions[changes % 2] = *action;
  STORE (theirs[number].changes, changes);
  if (has_handler (action))
    STORE (has_had_handler, true);
}

signal_set
handler_mask (const struct kernel_action *action)
{
  signal_set mask = action->mask;
  for (signal_set left = mask & claimed_signals; left; left &= left - 1)
    {
      int number = __builtin_ctzll (left) + 1;
      struct kernel_action other = their_action (number);
      bool is_retired
          = sample_signals & SIGNAL_BIT (number) && number != sample_signal;
      /* One handler of the program's must be able to keep another out.  */
      if (number != SIGBUS && !is_retired && !has_handler (&other))
        mask &= ~SIGNAL_BIT (number);
    }
  return mask;
}

/* What the kernel gets for ACTION, of a signal that is not claimed.  */
static struct kernel_action
adapt (struct kernel_action action)
{
  if (!has_handler (&action) || is_released)
    return action;
  if (action.flags & SA_ONSTACK)
    return (struct kernel_action){ arch_signal_entry,
                                   action.flags | SA_SIGINFO, action.restorer,
                                   BLOCKABLE_SIGNALS };
  action.mask = handler_mask (&action);
  return action;
}

/* The reverse: the program's view of ACTION, which the kernel has for NUMBER.
   A raw system call may have put an action there that is none of ours.  */
static struct kernel_action
unadapt (int number, struct kernel_action action)
{
  struct kernel_action kept = their_action (number);
  bool was_reset
      = action.handler == SIG_DFL && action.flags & kept.flags & SA_RESETHAND;
  if (action.handler == arch_signal_entry)
    action.handler = kept.handler;
  else if (!has_handler (&kept)
           || (action.handler != kept.handler && !was_reset))
    return action;
  action.flags = kept.flags;
  action.mask = kept.mask;
  return action;
}

static bool
install_claimed (int number)
{
  struct kernel_action action = their_action (number);
  unsigned long restart
      = has_handler (&action) ? action.flags & SA_RESTART : SA_RESTART;
  struct kernel_action ours
      = { arch_signal_entry,
          restart | SA_ONSTACK | SA_SIGINFO | ARCH_RESTORER_FLAG,
          ARCH_RESTORER, BLOCKABLE_SIGNALS };
  return !kernel_sigaction (number, &ours, NULL);
}

/* Adapt the handlers again, after a change to the claimed signals.  */
static void
review_handlers (void)
{
  for (int number = 1; number <= LAST_SIGNAL; number++)
    {
      struct kernel_action kept = their_action (number), now = { 0 };
      if (!has_handler (&kept) || is_claimed (number)
          || kernel_sigaction (number, NULL, &now))
        continue;
      struct kernel_action adapted = adapt (unadapt (number, now));
      if (adapted.handler != now.handler || adapted.mask != now.mask)
        kernel_sigaction (number, &adapted, NULL);
    }
}

static void
show (const struct kernel_action *action, struct sigaction *shown)
{
  shown->sa_handler = action->handler;
  shown->sa_flags = (int)action->flags;
  *set_of (&shown->sa_mask) = action->mask;
}

static void
change_claimed (int number, const struct kernel_action *wanted)
{
  struct kernel_action before = their_action (number);
  keep (number, wanted);
  /* Ignoring a signal discards it if it is pending.  */
  if (wanted->handler == SIG_IGN && number != sample_signal)
    kernel_sigaction (number, wanted, NULL);
  install_claimed (number);
  if (has_handler (&before) != has_handler (wanted))
    review_handlers ();
}

static int
change_other (__typeof__ (sigaction) *real, int number,
              const struct kernel_action *wanted, struct sigaction *old)
{
  int result = real (number, NULL, old);
  struct kernel_action before = unadapt (number, to_kernel_action (old));
  if (has_handler (&before) || before.flags & SA_RESETHAND)
    show (&before, old);
  if (result || !wanted)
    return result;
  /* A signal that is already on its way to the entry finds a handler.  */
  if (has_handler (wanted))
    keep (number, wanted);
  struct kernel_action adapted = adapt (*wanted);
  struct sigaction action = { 0 };
  show (&adapted, &action);
  if (adapted.handler != arch_signal_entry)
    return real (number, &action, NULL);
  /* GMON_COUNT puts a trampoline in front of a handler that goes through libc,
     and the entry must come first.  Only libc knows its own restorer.  */
  struct kernel_action installed = { 0 };
  result = real (number, &action, NULL);
  if (!result && run.settings.count[0]
      && !kernel_sigaction (number, NULL, &installed))
    {
      installed.handler = arch_signal_entry;
      kernel_sigaction (number, &installed, NULL);
    }
  return result;
}

int
handlers_change (__typeof__ (sigaction) *real, int number,
                 const struct sigaction *action, struct sigaction *old)
{
  if (number < 1 || number > LAST_SIGNAL)
    return real (number, action, old);
  struct sigaction before = { 0 };
  struct kernel_action wanted = to_kernel_action (action ? action : &before);
  int result = 0;
  signal_set mask = begin_change ();
  if (is_claimed (number))
    {
      struct kernel_action kept = their_action (number);
      show (&kept, &before);
      if (action)
        change_claimed (number, &wanted);
    }
  else
    result = change_other (real, number, action ? &wanted : NULL, &before);
  lock_end (&lock, mask);
  if (old && !result)
    *old = before;
  return result;
}

int
handlers_change_in_child (__typeof__ (sigaction) *real, int number,
                          const struct sigaction *action,
                          struct sigaction *old)
{
  int result = real (number, action, old);
  if (!result && old && (void *)old->sa_handler == arch_signal_entry)
    {
      struct kernel_action kept = their_action (number);
      show (&kept, old);
    }
  return result;
}

void
handlers_reset (int number)
{
  signal_set mask = begin_change ();
  struct kernel_action action = their_action (number);
  action.handler = SIG_DFL;
  if (is_claimed (number))
    change_claimed (number, &action);
  lock_end (&lock, mask);
}

bool
handlers_claim (int number, bool for_samples)
{
  signal_set mask = begin_change ();
  struct kernel_action now = { 0 };
  bool is_done = !is_released && !kernel_sigaction (number, NULL, &now);
  if (is_done)
    {
      now = unadapt (number, now);
      keep (number, &now);
      is_done = install_claimed (number);
    }
  if (is_done)
    {
      ATOMIC_OR (sample_signals, for_samples ? SIGNAL_BIT (number) : 0);
      ATOMIC_OR (claimed_signals, SIGNAL_BIT (number));
      if (for_samples)
        STORE (sample_signal, number);
      review_handlers ();
    }
  lock_end (&lock, mask);
  return is_done;
}

static void
release (int number)
{
  STORE (claimed_signals, claimed_signals & ~SIGNAL_BIT (number));
  struct kernel_action action = adapt (their_action (number));
  action.restorer = ARCH_RESTORER;
  kernel_sigaction (number, &action, NULL);
}

void
handlers_release (int number)
{
  signal_set mask = begin_change ();
  release (number);
  lock_end (&lock, mask);
}

void
handlers_release_all (void)
{
  signal_set mask = begin_change ();
  is_released = true;
  /* This discards the samples that are pending in any thread.  */
  if (sample_signal)
    kernel_sigaction (sample_signal,
                      &(struct kernel_action){ .handler = SIG_IGN }, NULL);
  while (claimed_signals)
    release (__builtin_ctzll (claimed_signals) + 1);
  review_handlers ();
  lock_end (&lock, mask);
}

signal_set
handlers_ignored (void)
{
  signal_set ignored = 0;
  for (signal_set left = claimed_signals; left; left &= left - 1)
    if (their_action (__builtin_ctzll (left) + 1).handler == SIG_IGN)
      ignored |= left & -left;
  return ignored;
}

/* A vfork child has actions of its own, and never comes back to say that it
   has started its program.  */
static bool
shares_actions_with_threads (void)
{
  return process_id () == process_record->pid;
}

void
handlers_really_ignore (void)
{
  if (!handlers_ignored ())
    return;
  signal_set mask = begin_change ();
  spawning_threads += shares_actions_with_threads ();
  for (signal_set left = handlers_ignored (); left; left &= left - 1)
    {
      int number = __builtin_ctzll (left) + 1;
      struct kernel_action now = { 0 };
      if (!kernel_sigaction (number, NULL, &now)
          && now.handler == arch_signal_entry)
        kernel_sigaction (number,
                          &(struct kernel_action){ .handler = SIG_IGN }, NULL);
    }
  lock_end (&lock, mask);
}

void
handlers_stop_ignoring (void)
{
  if (!handlers_ignored () && !LOAD (spawning_threads))
    return;
  signal_set mask = begin_change ();
  spawning_threads -= spawning_threads && shares_actions_with_threads ();
  if (!spawning_threads)
    for (signal_set left = handlers_ignored (); left; left &= left - 1)
      install_claimed (__builtin_ctzll (left) + 1);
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
  if (EXCHANGE (spawning_threads, 0))
    handlers_stop_ignoring ();
}
