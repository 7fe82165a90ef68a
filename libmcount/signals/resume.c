#include "libmcount/signals/resume.h"

#include "libmcount/signals/handlers.h"
#include "libmcount/signals/masks.h"
#include "libmcount/state/thread.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

/* A tick often falls on the return from a handler of the program's, and then
   finds the EINTR that the program is owed.  A sample ends a wait itself only
   on older kernels, or if the wait's own mask has let it in.  */
static bool
may_follow_handler (const ucontext_t *context, int number)
{
  return !(*set_of (&context->uc_sigmask) & SIGNAL_BIT (number))
         && handlers_may_have_run ();
}

/* If so, the call would have ended anyway.  */
static bool
is_their_signal_due (const ucontext_t *context)
{
  return pending_signals () & ~*set_of (&context->uc_sigmask)
         & ~claimed_signals;
}

void
note_interrupted_call (const ucontext_t *context, int sampled_by)
{
  if (current_thread && arch_call_was_interrupted (context)
      && !(sampled_by && may_follow_handler (context, sampled_by))
      && !is_their_signal_due (context))
    current_thread->call_was_cut_short = true;
}

bool
call_was_cut_short (void)
{
  struct thread *thread = current_thread;
  if (!thread)
    return false;
  thread->has_wait_mask = false;
  return LOAD (thread->call_was_cut_short)
         && EXCHANGE (thread->call_was_cut_short, false);
}

const sigset_t *
wait_under (const sigset_t *mask)
{
  struct thread *thread = current_thread;
  if (thread && mask)
    {
      thread->wait_mask = *set_of (mask);
      STORE (thread->has_wait_mask, true);
    }
  return mask;
}

signal_set
interrupted_mask (const ucontext_t *context)
{
  struct thread *thread = current_thread;
  return thread && thread->has_wait_mask && arch_call_was_interrupted (context)
                 && EXCHANGE (thread->has_wait_mask, false)
             ? thread->wait_mask
             : *set_of (&context->uc_sigmask);
}
