/* Signals that the runtime has claimed.  Their handler in the kernel stays
   ours, and it carries out the program's action for those that are the
   program's own.

   Two signals of one number merge while the first is pending, so samples
   cannot share a signal that the program depends on.  They start with SIGURG,
   and move to another signal as soon as the program turns out to use it.  */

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

/* Runs with signals blocked.  CONTEXT is null if the signal was not delivered
   but taken from the queue.  */
typedef enum signal_fate signal_taker (const siginfo_t *info,
                                       ucontext_t *context);

bool signals_claim (int number, signal_taker *take);

/* Claim the first sampling signal.  Call this after the other claims.  */
bool signals_claim_for_samples (signal_taker *take);

/* The program is about to handle NUMBER.  */
void signals_will_handle (int number);

/* The program is about to wait for the signals in SET, or to read them.  */
void signals_expect (signal_set set);

/* SET, which may be null; or *COPY without NUMBER, if that is a claimed signal
   that the program neither handles nor awaits.  */
const sigset_t *signals_let_through (const sigset_t *set, int number,
                                     sigset_t *copy);

/* Whether the runtime keeps a signal that sigwait has taken.  */
bool signals_take_waited (siginfo_t *info);

/* Drop the calling thread's pending samples that came by NUMBER, and leave
   the program's own signals pending.  Signals are blocked.  */
void signals_drop_samples (int number);

/* Have the kernel ignore the claimed signals that the program ignores, for a
   new image to inherit, and take that back.  */
void signals_before_exec (void);
void signals_after_exec (void);

/* Leave all signals to the program, for good.  Signals are blocked, and *MASK
   is the mask that the caller will restore.  */
void signals_give_back (signal_set *mask);

void signals_forget_parent (void);

#endif
