#include "libmcount/signals/resume.h"

#include "libmcount/signals/handlers.h"
#include "libmcount/signals/masks.h"
#include "libmcount/state/thread.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

/* A tick often falls on the return from a handler of the program's, and then
   finds the EINTR that the program is owed.  A sample ends a wait itself only
   on older kernels, or if the wait's own mask has let it in.  */
static bool
may_follow_handler (const ucontext_t *context)
{
  return !(*set_of (&context->uc_sigmask) & SIGNAL_BIT (SAMPLE_SIGNAL))
         && handlers_may_have_run ();
}

/* If so, the call would have ended anyway.  */
static bool
is_their_signal_due (const ucontext_t *context)
{
  signal_set pending = 0;
  SYSCALL (rt_sigpending, &pending, sizeof pending);
  return pending & ~*set_of (&context->uc_sigmask) & ~claimed_signals;
}

void
resume_interrupted_call (ucontext_t *context, bool is_sample)
{
  if (current_thread && arch_call_was_interrupted (context)
      && !(is_sample && may_follow_handler (context))
      && !is_their_signal_due (context))
    current_thread->call_was_cut_short = true;
}

bool
call_was_cut_short (void)
{
  return current_thread
         && EXCHANGE (current_thread->call_was_cut_short, false);
}
