/* What the runtimes of other languages add to this process's profile: names
   for generated code, Python's frames, and the end of a Go program.  */

#ifndef LIBMCOUNT_RUNTIMES_RUNTIMES_H
#define LIBMCOUNT_RUNTIMES_RUNTIMES_H

#include "libmcount/objects/dynamic.h"

/* The loader has mapped OBJECT, which may be null.  */
void runtimes_on_object (const struct dynamic *dynamic, struct object *object);

/* The program is relocated and about to run.  If it will end without a word to
   LIBC, FINISH is called just before.  LIBC lasts for good.  */
void runtimes_on_relocated (const struct dynamic *libc,
                            void (*finish) (enum gmon_state));

/* A profile has been opened, perhaps in a forked child; or it is about to be
   finished.  Signals are blocked.  */
void runtimes_start_file (void);
void runtimes_finish_file (void);

#endif
