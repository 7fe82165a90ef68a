/* The names of another process's generated code, from its perf map or its
   jitdump.  */

#ifndef GPROF_MULTI_ATTACH_GENERATED_H
#define GPROF_MULTI_ATTACH_GENERATED_H

#include "libmcount/store/store.h"
#include "unwind/walk.h"

/* Start naming the generated code of the process PID for STORE.  NULL if the
   process is gone.  */
struct generated *generated_open (int pid, struct store *store);

/* Name the frames of STACK that are in no object, which then have GENERATED
   for their object.  The thread TID had that stack at TIME, on CLOCK_BOOTTIME,
   or now for 0.  Return the reference to [jit], or 0 if none was named.  */
gmon_ref generated_name_frames (struct generated *generated, int tid,
                                struct stack *stack, int64_t time);

/* Name what can still be named, and free GENERATED, which may be NULL.  */
void generated_close (struct generated *generated);

#endif
