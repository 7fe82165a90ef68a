/* Getting out of the way of a program that restricts its own system calls.
   CALL is a system call's number and its arguments.  */

#ifndef LIBMCOUNT_LIFE_SANDBOX_H
#define LIBMCOUNT_LIFE_SANDBOX_H

#include "libmcount/state/gate.h"

/* Whether CALL may put the calling thread in a sandbox.  */
bool is_sandbox_call (const long *call);

/* Stop whatever the sandbox would punish, before such a CALL is made.  Return
   the restriction that the gate now obeys, or NULL if the kernel will refuse
   CALL.  */
struct restriction *sandbox_prepare (const long *call);

/* Take up what can go on, now that the kernel has answered.  */
void sandbox_settle (struct restriction *restriction, bool has_failed);

#endif
