#include "libmcount/signals/actions.h"

#include "gmon/format.h"
#include "libmcount/base/bytes.h"
#include "libmcount/signals/handlers.h"
#include "libmcount/signals/kernel-action.h"
#include "libmcount/signals/resume.h"
#include "libmcount/signals/yield.h"
#include "libmcount/state/thread.h"

enum
{
  /* In si_errno: the runtime has had this signal and sent it again.  */
  SEEN_BEFORE = 0x676d6f6e
};

static struct claim
{
  int number;
  signal_taker *take;
  struct kernel_action theirs;
  bool is_awaited; /* The program has named it to sigwait.  */
} claims[3];

static size_t claim_count;
static struct lock lock;

static struct claim *
claim_of (int number)
{
  struct claim *claim = claims;
  while (claim->number != number)
    claim++;
  return claim;
}

static void on_claimed_signal (int number, siginfo_t *info, void *context);

static bool
install (const struct claim *claim)
{
  unsigned long flags = SA_RESTART | SA_ONSTACK;
  if (has_handler (&claim->theirs))
    flags &= claim->theirs.flags
             | (claim->number == SAMPLE_SIGNAL ? SA_ONSTACK : 0);
  struct kernel_action ours
      = { on_claimed_signal, flags | SA_SIGINFO | ARCH_RESTORER_FLAG,
          ARCH_RESTORER, BLOCKABLE_SIGNALS };
  return !kernel_sigaction (claim->number, &ours, NULL);
}

bool
signals_claim (int number, signal_taker *take)
{
  struct claim *claim = &claims[claim_count];
  *claim = (struct claim){ .number = number, .take = take };
  if (kernel_sigaction (number, NULL, &claim->theirs) || !install (claim))
    return false;
  claim_count++;
  claimed_signals |= SIGNAL_BIT (number);
  return true;
}

/* Where queueing is refused, the signal at least arrives without INFO.  */
static void
send_again (siginfo_t *info, bool to_thread)
{
  long pid = process_id ();
  int number = info->si_signo;
  if (to_thread)
    {
      if (VITAL_SYSCALL (rt_tgsigqueueinfo, pid, thread_id (), number, info))
        SYSCALL (tgkill, pid, thread_id (), number);
    }
  else if (SYSCALL (rt_sigqueueinfo, pid, number, info))
    {
      /* Only the first thread may pass a signal off as the kernel's.  */
      info->si_code = SI_QUEUE;
      if (SYSCALL (rt_sigqueueinfo, pid, number, info))
        SYSCALL (kill, pid, number);
    }
}

/* The program believes the signal blocked: make it so, and leave it pending.
 */
static void
hold (siginfo_t *info, ucontext_t *context)
{
  if (info->si_signo == SAMPLE_SIGNAL)
    masks_hold_sample_signal ();
  *set_of (&context->uc_sigmask) |= SIGNAL_BIT (info->si_signo);
  info->si_errno = SEEN_BEFORE;
  send_again (info, info->si_code == SI_TKILL);
}

static void
call_their_handler (const struct kernel_action *action, siginfo_t *info,
                    ucontext_t *context)
{
  struct thread *thread = current_thread;
  struct pretence before = mask_pretence;
  uintptr_t outer_caller = thread ? thread->outer_caller : 0;
  if (thread)
    thread->outer_caller = GMON_AT_PROFILER;
  restore_signals (
      *set_of (&context->uc_sigmask) | action->mask
      | (action->flags & SA_NODEFER ? 0 : SIGNAL_BIT (info->si_signo)));
  ((void (*) (int, siginfo_t *, void *))action->handler) (info->si_signo, info,
                                                          context);
  mask_pretence = before;
  if (thread)
    thread->outer_caller = outer_caller;
}

/* The program's action, which this signal may use up.  */
static struct kernel_action
use_their_action (struct claim *claim)
{
  lock_take (&lock);
  struct kernel_action action = claim->theirs;
  if (has_handler (&action) && action.flags & SA_RESETHAND)
    {
      claim->theirs.handler = SIG_DFL;
      install (claim);
    }
  lock_release (&lock);
  return action;
}

/* Return whether a handler of the program's has run.  */
static __attribute__ ((noinline)) bool
pass_on (struct claim *claim, siginfo_t *info, ucontext_t *context)
{
  bool is_fault = claim->number == SIGBUS && info->si_code > 0;
  signal_set mask = *set_of (&context->uc_sigmask);
  /* The bit is in MASK itself when sigsuspend has let the signal through.  */
  if (!is_fault
      && pretended_blocked (mask) & ~mask & SIGNAL_BIT (claim->number))
    {
      hold (info, context);
      return false;
    }
  struct kernel_action action = use_their_action (claim);
  if (has_handler (&action))
    call_their_handler (&action, info, context);
  else if (claim->number == SIGBUS && (is_fault || action.handler == SIG_DFL))
    {
      /* It kills the process where it was interrupted, once we return.  */
      change_signal_mask (SIG_BLOCK, SIGNAL_BIT (SIGBUS));
      kernel_sigaction (SIGBUS, &(struct kernel_action){ 0 }, NULL);
      send_again (info, true);
    }
  return has_handler (&action);
}

static bool
is_wanted (const struct claim *claim)
{
  return has_handler (&claim->theirs) || LOAD (claim->is_awaited);
}

static bool
is_only_ours (struct claim *claim, siginfo_t *info, ucontext_t *context)
{
  if (info->si_errno == SEEN_BEFORE)
    {
      info->si_errno = 0;
      return false;
    }
  enum signal_fate fate = claim->take (info, context);
  return fate == SIGNAL_OURS || (fate == SIGNAL_SHARED && !is_wanted (claim));
}

static void
on_claimed_signal (int number, siginfo_t *info, void *context)
{
  struct claim *claim = claim_of (number);
  if (is_only_ours (claim, info, context))
    {
      resume_interrupted_call (context, number == SAMPLE_SIGNAL);
      if (number == SAMPLE_SIGNAL)
        yield_pending_signals (context);
    }
  else if (!pass_on (claim, info, context))
    resume_interrupted_call (context, false);
}

const sigset_t *
signals_let_through (const sigset_t *set, int number, sigset_t *copy)
{
  if (!set || !is_claimed (number) || is_wanted (claim_of (number)))
    return set;
  *set_of (copy) = *set_of (set) & ~SIGNAL_BIT (number);
  return copy;
}

void
signals_expect (signal_set set)
{
  /* A set that holds the sampling signal probably came from sigfillset, so it
     does not tell which signals the program waits for.  */
  if (set & SIGNAL_BIT (SAMPLE_SIGNAL))
    return;
  for (struct claim *claim = claims; claim < claims + claim_count; claim++)
    if (set & SIGNAL_BIT (claim->number))
      STORE (claim->is_awaited, true);
}

bool
signals_take_waited (siginfo_t *info)
{
  if (!is_claimed (info->si_signo) || info->si_signo == SIGBUS)
    return false;
  signal_set mask = block_signals ();
  bool ours = is_only_ours (claim_of (info->si_signo), info, NULL);
  restore_signals (mask);
  return ours;
}

void
claimed_sigaction (int number, const struct sigaction *action,
                   struct sigaction *old)
{
  struct claim *claim = claim_of (number);
  struct kernel_action wanted
      = action ? to_kernel_action (action) : claim->theirs;
  signal_set mask = lock_begin (&lock);
  struct kernel_action before = claim->theirs;
  if (action)
    {
      claim->theirs = wanted;
      install (claim);
      handlers_share (number, has_handler (&wanted));
    }
  lock_end (&lock, mask);
  if (old)
    {
      *old = (struct sigaction){ .sa_handler = before.handler,
                                 .sa_flags = (int)before.flags };
      *set_of (&old->sa_mask) = before.mask;
    }
}

void
signals_before_exec (void)
{
  for (struct claim *claim = claims; claim < claims + claim_count; claim++)
    {
      /* A vfork child may have set an action of its own.  */
      struct kernel_action now = { 0 };
      if (claim->theirs.handler == SIG_IGN
          && !kernel_sigaction (claim->number, NULL, &now)
          && now.handler == on_claimed_signal)
        kernel_sigaction (claim->number, &claim->theirs, NULL);
    }
}

void
signals_after_exec (void)
{
  for (struct claim *claim = claims; claim < claims + claim_count; claim++)
    if (claim->theirs.handler == SIG_IGN)
      install (claim);
}

void
signals_forget_parent (void)
{
  lock = (struct lock){ 0 };
  for (struct claim *claim = claims; claim < claims + claim_count; claim++)
    claim->is_awaited = false;
  handlers_forget_parent ();
}
