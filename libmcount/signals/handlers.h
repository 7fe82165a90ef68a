/* The actions that the program has set, and those that the kernel has in their
   place.  The program sees only its own.

   A signal goes through the runtime's entry (see entry.h) if it is claimed, or
   if its handler wants an alternate stack, since the kernel knows only ours.
   Any other handler is called by the kernel.  The sampling and toggle signals
   are left out of a handler's mask: so handlers are sampled too, and a toggle
   does not wait for their return, where it would seem to be what has
   interrupted a call.  */

#ifndef LIBMCOUNT_SIGNALS_HANDLERS_H
#define LIBMCOUNT_SIGNALS_HANDLERS_H

#include "libmcount/signals/kernel-action.h"

/* The program's action for a claimed signal, or the last handler that it has
   set for another.  This takes no lock.  */
struct kernel_action their_action (int number);

/* What a handler with ACTION really blocks, beside its own signal.  */
signal_set handler_mask (const struct kernel_action *action);

/* sigaction, through libc's REAL one.  */
int handlers_change (__typeof__ (sigaction) *real, int number,
                     const struct sigaction *action, struct sigaction *old);

/* The same in a vfork child, which must not change its parent's records.  */
int handlers_change_in_child (__typeof__ (sigaction) *real, int number,
                              const struct sigaction *action,
                              struct sigaction *old);

/* Carry out SA_RESETHAND for a claimed signal.  */
void handlers_reset (int number);

/* Put the runtime's handler in the kernel, and add NUMBER to the claimed
   signals.  With FOR_SAMPLES, it becomes the sampling signal.  */
bool handlers_claim (int number, bool for_samples);

/* Put the program's action back.  */
void handlers_release (int number);

/* Give up all claims, and let the kernel call every handler.  */
void handlers_release_all (void);

/* The claimed signals that the program ignores.  */
signal_set handlers_ignored (void);

/* Have the kernel ignore those, for a new image to inherit, and take that
   back.  */
void handlers_really_ignore (void);
void handlers_stop_ignoring (void);

/* Whether the program has ever handled a signal.  If not, no EINTR is its
   own; if so, it is prepared for one.  */
bool handlers_may_have_run (void);

void handlers_forget_parent (void);

#endif
