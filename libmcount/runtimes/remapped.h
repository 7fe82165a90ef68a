/* Code of an object that the program has mapped a second time, as V8 does to
   have its built-in functions near the code that it generates.  This may run
   in a signal handler, on several threads at once; signals are blocked.  */

#ifndef LIBMCOUNT_RUNTIMES_REMAPPED_H
#define LIBMCOUNT_RUNTIMES_REMAPPED_H

#include "unwind/walk.h"

/* Move the frames of STACK that are in such a copy to the original.  */
void move_remapped_frames (struct stack *stack, struct memory *code);

void remapped_forget_parent (void);

#endif
