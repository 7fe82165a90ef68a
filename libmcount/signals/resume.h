/* Telling when a signal of the runtime's has cut a system call short.
   SA_RESTART continues most calls, but not sleeps and polls.  Their wrappers
   ask here whether to wait again; see wrap/retry.h.  */

#ifndef LIBMCOUNT_SIGNALS_RESUME_H
#define LIBMCOUNT_SIGNALS_RESUME_H

#include "libmcount/base/lock.h"

#include <ucontext.h>

/* Call last in a handler that has run none of the program's.  If it has ended
   a call with EINTR, the call's wrapper is told to resume it.  SAMPLED_BY is
   the signal if it was a sample, and otherwise 0.  */
void note_interrupted_call (const ucontext_t *context, int sampled_by);

/* Whether that has happened in this thread since it last asked.  A wrapper
   asks before and after its wait, which also ends the effect of wait_under. */
bool call_was_cut_short (void);

/* The calling thread is about to wait under a MASK of the wait's own, or under
   its usual one if MASK is null.  Return MASK.  */
const sigset_t *wait_under (const sigset_t *mask);

/* The mask that was in force when a signal came.  CONTEXT only has the mask
   that will be restored, which differs in such a wait.  */
signal_set interrupted_mask (const ucontext_t *context);

#endif
