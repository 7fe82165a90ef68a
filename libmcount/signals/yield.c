#include "libmcount/signals/yield.h"

#include "libmcount/signals/masks.h"
#include "libmcount/state/process.h"

/* The kernel does not tell whether a pending signal is this thread's own, so
   only those count that are mostly sent to a process.  */
#define PROCESS_SIGNALS                                                       \
  (SIGNAL_BIT (SIGHUP) | SIGNAL_BIT (SIGINT) | SIGNAL_BIT (SIGQUIT)           \
   | SIGNAL_BIT (SIGTERM) | SIGNAL_BIT (SIGALRM) | SIGNAL_BIT (SIGCHLD)       \
   | SIGNAL_BIT (SIGUSR1) | SIGNAL_BIT (SIGUSR2) | SIGNAL_BIT (SIGWINCH))

enum
{
  NAPS = 8,
  NAP_NS = 50000
};

void
yield_pending_signals (const ucontext_t *context)
{
  signal_set accepted = PROCESS_SIGNALS & ~*set_of (&context->uc_sigmask);
  if (!accepted || !current_thread
      || current_thread->tid == (int)process_record->pid)
    return;
  for (int i = 0; i < NAPS; i++)
    {
      if (!(pending_signals () & accepted))
        return;
      SYSCALL (nanosleep, &(struct timespec){ .tv_nsec = NAP_NS }, 0);
    }
}
