/* A signal's action as the kernel has it.  */

#ifndef LIBMCOUNT_SIGNALS_KERNEL_ACTION_H
#define LIBMCOUNT_SIGNALS_KERNEL_ACTION_H

#include "libmcount/signals/masks.h"

#include CPU_HEADER (libmcount/base, machine.h)

struct kernel_action
{
  void *handler;
  unsigned long flags;
  void *restorer;
  signal_set mask;
};

static inline long
kernel_sigaction (int number, const struct kernel_action *action,
                  struct kernel_action *old)
{
  return VITAL_SYSCALL (rt_sigaction, number, action, old,
                        sizeof (signal_set));
}

static inline bool
has_handler (const struct kernel_action *action)
{
  return action->handler != SIG_DFL && action->handler != SIG_IGN;
}

static inline struct kernel_action
to_kernel_action (const struct sigaction *action)
{
  return (struct kernel_action){
    action->sa_handler, (unsigned)action->sa_flags | ARCH_RESTORER_FLAG, NULL,
    *set_of (&action->sa_mask) & ~UNBLOCKABLE_SIGNALS
  };
}

#endif
