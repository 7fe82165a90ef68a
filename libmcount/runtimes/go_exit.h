/* Go ends a process by a system call of its own, so that no destructor runs
   and the profile would look like that of a crash.  */

#ifndef LIBMCOUNT_RUNTIMES_GO_EXIT_H
#define LIBMCOUNT_RUNTIMES_GO_EXIT_H

#include "libmcount/objects/object.h"

/* Have FINISH called first.  PROGRAM has not begun to run.  It is left alone
   unless its runtime.exit is just that system call, in x86-64 code.  */
void go_watch_exit (struct object *program, void (*finish) (enum gmon_state));

#endif
