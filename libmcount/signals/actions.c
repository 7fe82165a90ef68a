#include "libmcount/signals/actions.h"

#include "gmon/format.h"
#include "libmcount/base/bytes.h"
#include "libmcount/objects/objects.h"
#include "libmcount/patch/detours.h"
#include "libmcount/signals/entry.h"
#include "libmcount/signals/handlers.h"
#include "libmcount/signals/resume.h"
#include "libmcount/signals/stack.h"
#include "libmcount/signals/yield.h"
#include "libmcount/state/run.h"
#include "libmcount/state/thread.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

enum
{
  /* In si_errno: the runtime has had this toggle and sent it again.  */
  SEEN_BEFORE = 0x676d6f6e
};

/* The signals that can take samples, best first.  The first two are ignored by
   default, so a stray sample is harmless even if a raw system call resets the
   handler.  Linux never sends the last, so it can be shared with a program
   that handles every signal.  None is queued, so no queue can overflow.  */
static const int candidates[] = { SIGURG, SIGWINCH, SIGSTKFLT };

#define IGNORED_BY_DEFAULT                                                    \
  (SIGNAL_BIT (SIGURG) | SIGNAL_BIT (SIGWINCH) | SIGNAL_BIT (SIGCHLD)         \
   | SIGNAL_BIT (SIGCONT))

static signal_taker *takers[NSIG];

/* Those that the program has named to sigwait or signalfd.  */
static signal_set awaited_signals;

/* Held while the samples move to another signal.  */
static struct lock moving_lock;

static bool
is_wanted (int number)
{
  struct kernel_action action = their_action (number);
  return has_handler (&action) || LOAD (awaited_signals) & SIGNAL_BIT (number);
}

/* Move the samples to the best candidate that is left, if there is one.  */
static void
claim_next_candidate (signal_taker *take)
{
  for (size_t i = 0; i < COUNT_OF (candidates); i++)
    {
      int number = candidates[i];
      bool is_last = i + 1 == COUNT_OF (candidates);
      if ((claimed_signals | sample_signals) & SIGNAL_BIT (number)
          || (is_wanted (number) && !is_last))
        continue;
      takers[number] = take;
      if (handlers_claim (number, true))
        return;
    }
}

/* The program uses NUMBER, so stop sampling by it.  Other threads follow with
   their next sample, and for their sake the handler has to stay.  Signals are
   blocked, and *MASK is the mask that the caller will restore.  */
static void
leave_signal (int number, signal_set *mask)
{
  if (!(claimed_signals & sample_signals & SIGNAL_BIT (number))
      || (current_thread && current_thread->tid != thread_id ()))
    return;
  lock_take (&moving_lock);
  if (number == sample_signal)
    claim_next_candidate (takers[number]);
  lock_release (&moving_lock);
  masks_follow (mask);
  /* The kernel discards a pending signal when its action comes to ignore it,
     as the default one does.  */
  if (number != sample_signal && current_thread && !has_other_threads
      && !LOAD (has_stray_timer)
      && !(pending_signals () & SIGNAL_BIT (number)))
    handlers_release (number);
}

void
signals_will_handle (int number)
{
  if (!is_claimed (number))
    return;
  signal_set mask = block_signals ();
  leave_signal (number, &mask);
  restore_signals (mask);
}

void
signals_expect (signal_set set)
{
  /* Such a set probably came from sigfillset, so it does not tell which
     signals the program waits for.  */
  if (set & SIGNAL_BIT (SIGSTKFLT) && set & SIGNAL_BIT (SIGURG))
    return;
  ATOMIC_OR (awaited_signals, set);
  signal_set taken
      = set & (own_sample_signal () | only_signal (sample_signal));
  for (; taken; taken &= taken - 1)
    signals_will_handle (__builtin_ctzll (taken) + 1);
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

void
signals_drop_samples (int number)
{
  /* A thread and its process can each have one of the program's pending.  */
  siginfo_t kept[2];
  size_t count = 0;
  signal_set set = SIGNAL_BIT (number);
  struct timespec no_wait = { 0, 0 };
  while (count < COUNT_OF (kept)
         && SYSCALL (rt_sigtimedwait, &set, &kept[count], &no_wait, sizeof set)
                == number)
    count += takers[number](&kept[count], NULL) != SIGNAL_OURS;
  for (size_t i = 0; i < count; i++)
    send_again (&kept[i], kept[i].si_code == SI_TKILL);
}

/* The program believes the signal blocked: make it so, and leave it pending.
 */
static void
hold (siginfo_t *info, ucontext_t *context)
{
  int number = info->si_signo;
  signal_set *mask = set_of (&context->uc_sigmask);
  leave_signal (number, mask);
  if (own_sample_signal () & SIGNAL_BIT (number))
    masks_hold_sample_signal ();
  *mask |= SIGNAL_BIT (number);
  if (number == run.settings.signal)
    info->si_errno = SEEN_BEFORE;
  send_again (info, info->si_code == SI_TKILL);
}

/* Whether the program believes that it blocks NUMBER, or the runtime is in the
   middle of something, with every signal blocked that cannot be a fault.  */
static bool
must_wait (int number, const ucontext_t *context)
{
  signal_set mask = *set_of (&context->uc_sigmask);
  /* The bit is in MASK itself when sigsuspend has let the signal through.  */
  return pretended_blocked (mask) & ~mask & SIGNAL_BIT (number)
         || (number == SIGBUS && (mask & LIBC_SIGNALS) == LIBC_SIGNALS);
}

static bool
is_only_ours (siginfo_t *info, ucontext_t *context)
{
  if (info->si_errno == SEEN_BEFORE)
    {
      info->si_errno = 0;
      return false;
    }
  enum signal_fate fate = takers[info->si_signo](info, context);
  return fate == SIGNAL_OURS
         || (fate == SIGNAL_SHARED && !is_wanted (info->si_signo));
}

/* The signal kills the process where it was interrupted, once we return.  */
static void
die_of (siginfo_t *info)
{
  change_signal_mask (SIG_BLOCK, SIGNAL_BIT (info->si_signo));
  kernel_sigaction (info->si_signo, &(struct kernel_action){ 0 }, NULL);
  send_again (info, true);
}

/* Deal with a claimed signal.  Return whether the handler in ACTION, which is
   the program's, has to run.  */
static bool
receive (siginfo_t *info, ucontext_t *context,
         const struct kernel_action *action)
{
  int number = info->si_signo;
  bool is_fault = number == SIGBUS && info->si_code > 0;
  struct detour detour;
  detour_hide (&detour, context);
  bool is_ours = is_only_ours (info, context);
  detour_restore (&detour, context);
  if (is_ours)
    {
      bool is_sample = sample_signals & SIGNAL_BIT (number);
      note_interrupted_call (context, is_sample ? number : 0);
      if (is_sample)
        {
          masks_follow (set_of (&context->uc_sigmask));
          yield_pending_signals (context);
        }
      return false;
    }
  if (!is_fault && must_wait (number, context))
    hold (info, context);
  else if (has_handler (action))
    {
      if (action->flags & SA_RESETHAND)
        handlers_reset (number);
      return true;
    }
  else if (is_fault
           || (action->handler == SIG_DFL && number != run.settings.signal
               && !(IGNORED_BY_DEFAULT & SIGNAL_BIT (number))))
    die_of (info);
  note_interrupted_call (context, 0);
  return false;
}

/* The runner for a handler after which there is something to put back.  */
static void
call_handler (int number, siginfo_t *info, ucontext_t *context,
              signal_handler *handler, signal_set mask)
{
  struct thread *thread = current_thread;
  struct pretence pretence = mask_pretence;
  struct detour detour;
  uintptr_t outer_caller = 0;
  stack_t theirs = { 0 };
  if (thread)
    {
      outer_caller = EXCHANGE (thread->outer_caller, GMON_AT_PROFILER);
      theirs = thread->signal_stack->theirs;
      if (signal_stack_disarms (thread->signal_stack))
        thread->signal_stack->theirs = (stack_t){ .ss_flags = SS_DISABLE };
    }
  detour_hide (&detour, context);
  restore_signals (mask);
  handler (number, info, context);
  detour_restore (&detour, context);
  mask_pretence = pretence;
  if (thread)
    {
      thread->signal_stack->theirs = theirs;
      thread->outer_caller = outer_caller;
    }
}

/* Whether CONTEXT is in a stub of GMON_COUNT, which no handler is to see.  */
static bool
is_in_stub (ucontext_t *context)
{
  struct detour detour;
  uintptr_t pc = arch_interrupted_pc (context);
  detour_hide (&detour, context);
  bool has_moved = pc != arch_interrupted_pc (context);
  detour_restore (&detour, context);
  return has_moved;
}

static bool
is_go (uintptr_t address)
{
  const struct object *object = object_at (address);
  return object && object->is_go;
}

static void
plan_departure (int number, ucontext_t *context, char *frame,
                const struct kernel_action *action, bool was_claimed,
                struct departure *departure)
{
  struct signal_stack *stack
      = current_thread ? current_thread->signal_stack : NULL;
  bool wants_alternate_stack = action->flags & SA_ONSTACK;
  /* Go asks the kernel itself for the alternate stack, and so takes ours for
     its own.  The stacks of its goroutines have no room for a handler.  */
  bool stays = wants_alternate_stack
               && (is_go ((uintptr_t)action->handler)
                   || is_go (arch_interrupted_pc (context)));
  *departure = (struct departure){
    .runner = was_claimed || is_in_stub (context)
                      || (stack && signal_stack_disarms (stack))
                  ? call_handler
                  : arch_jump_to_handler,
    .handler = action->handler,
    .mask = interrupted_mask (context) | handler_mask (action)
            | (action->flags & SA_NODEFER ? 0 : SIGNAL_BIT (number))
  };
  if (!stays)
    departure->shift = signal_stack_move_frame (stack, frame, context,
                                                wants_alternate_stack);
}

static bool
dispatch (int number, siginfo_t *info, ucontext_t *context, char *frame,
          struct departure *departure)
{
  bool was_claimed = is_claimed (number);
  struct kernel_action action = their_action (number);
  if (was_claimed ? !info || !context || !receive (info, context, &action)
                  : !has_handler (&action))
    return false;
  if (!arch_is_signal_frame (frame, info, context))
    {
      /* A handler that a raw system call has set is passing the signal on.  */
      ((signal_handler *)action.handler) (number, info, context);
      return false;
    }
  plan_departure (number, context, frame, &action, was_claimed, departure);
  return true;
}

bool
signals_claim (int number, signal_taker *take)
{
  signal_dispatcher = dispatch;
  takers[number] = take;
  return handlers_claim (number, false);
}

bool
signals_claim_for_samples (signal_taker *take)
{
  claim_next_candidate (take);
  return sample_signal;
}

const sigset_t *
signals_let_through (const sigset_t *set, int number, sigset_t *copy)
{
  if (!set || !is_claimed (number) || is_wanted (number))
    return set;
  *set_of (copy) = *set_of (set) & ~SIGNAL_BIT (number);
  return copy;
}

bool
signals_take_waited (siginfo_t *info)
{
  if (!is_claimed (info->si_signo) || info->si_signo == SIGBUS)
    return false;
  signal_set mask = block_signals ();
  bool ours = is_only_ours (info, NULL);
  restore_signals (mask);
  return ours;
}

void
signals_before_exec (void)
{
  handlers_really_ignore ();
}

void
signals_after_exec (void)
{
  handlers_stop_ignoring ();
}

void
signals_give_back (signal_set *mask)
{
  int toggle = run.settings.signal;
  bool is_deadly = is_claimed (toggle)
                   && their_action (toggle).handler == SIG_DFL
                   && !is_wanted (toggle);
  *mask |= pretended_blocked (*mask);
  mask_pretence = (struct pretence){ 0 };
  handlers_release_all ();
  if (is_deadly)
    kernel_sigaction (toggle, &(struct kernel_action){ .handler = SIG_IGN },
                      NULL);
  if (current_thread)
    signal_stack_remove (current_thread->signal_stack);
}

void
signals_forget_parent (void)
{
  moving_lock = (struct lock){ 0 };
  /* The child may well not wait for the toggle.  */
  awaited_signals &= ~only_signal (run.settings.signal);
  handlers_forget_parent ();
}
