/* Finding CPython among this process's objects, and keeping the names of its
   functions in the profile.  */

#ifndef LIBMCOUNT_RUNTIMES_INTERPRETER_H
#define LIBMCOUNT_RUNTIMES_INTERPRETER_H

#include "libmcount/base/own_memory.h"
#include "libmcount/objects/dynamic.h"
#include "unwind/walk.h"

/* See whether OBJECT, which has not been relocated, is the interpreter.  */
void interpreter_on_object (const struct dynamic *dynamic,
                            struct object *object);

/* A profile has been opened.  Signals are blocked.  */
void interpreter_start_file (void);

/* python_join_frames, if there is an interpreter.  STACK was read through
   OWN.  */
void interpreter_join_frames (struct own_memory *own, struct stack *stack);

#endif
