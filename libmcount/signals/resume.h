/* Telling when a signal of the runtime's has cut a system call short.
   SA_RESTART continues most calls, but not sleeps and polls.  Their wrappers
   ask here whether to wait again; see wrap/retry.h.  */

#ifndef LIBMCOUNT_SIGNALS_RESUME_H
#define LIBMCOUNT_SIGNALS_RESUME_H

#include <stdbool.h>
#include <ucontext.h>

/* Call last in a handler that has run none of the program's.  If it has ended
   a call with EINTR, the call's wrapper is told to resume it.  */
void resume_interrupted_call (ucontext_t *context, bool is_sample);

/* Whether that has happened in this thread since it last asked.  */
bool call_was_cut_short (void);

#endif
