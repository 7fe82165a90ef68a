/* Signals that the runtime has claimed.  Their handler in the kernel stays
   ours.  The action that the program sets is kept here, shown back to it, and
   carried out for the signals that are its own.  */

#ifndef LIBMCOUNT_SIGNALS_ACTIONS_H
#define LIBMCOUNT_SIGNALS_ACTIONS_H

#include "libmcount/signals/masks.h"

#include <ucontext.h>

enum signal_fate
{
  SIGNAL_OURS,
  SIGNAL_THEIRS,
  SIGNAL_SHARED /* The program's too, if it handles or awaits it.  */
};

/* Runs with signals blocked.  CONTEXT is null if sigwait took the signal.  */
typedef enum signal_fate signal_taker (const siginfo_t *info,
                                       ucontext_t *context);

bool signals_claim (int number, signal_taker *take);

/* sigaction for a claimed signal.  */
void claimed_sigaction (int number, const struct sigaction *action,
                        struct sigaction *old);

/* SET, which may be null; or *COPY without NUMBER, if that is a claimed signal
   that the program neither handles nor awaits.  */
const sigset_t *signals_let_through (const sigset_t *set, int number,
                                     sigset_t *copy);

/* The program is about to wait for the signals in SET.  */
void signals_expect (signal_set set);

/* Whether the runtime keeps a signal that sigwait has taken.  */
bool signals_take_waited (siginfo_t *info);

/* Have the kernel ignore the claimed signals that the program ignores, for a
   new image to inherit, and take that back.  */
void signals_before_exec (void);
void signals_after_exec (void);

void signals_forget_parent (void);

#endif
