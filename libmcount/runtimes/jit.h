/* Naming the frames of generated code, with the name that their address had
   at the time or none.  Names go into the profile as they are needed, so the
   runtime's file may go.  This may run in a signal handler, on several threads
   at once; signals are blocked.  */

#ifndef LIBMCOUNT_RUNTIMES_JIT_H
#define LIBMCOUNT_RUNTIMES_JIT_H

#include "libmcount/runtimes/jit_file.h"
#include "libmcount/store/store.h"
#include "unwind/walk.h"

struct jit
{
  struct lock lock;
  struct store *store;
  struct jit_process process;
  struct jit_state *state; /* NULL until there is generated code.  */
};

void jit_start (struct jit *jit, struct store *store,
                const struct jit_process *process);

/* Give the frames of STACK that are in no object an address in the profile's
   object [jit], and HANDLE for their object.  Return the reference to [jit],
   or 0 if no frame has changed.  TIME is when STACK was taken, on
   CLOCK_MONOTONIC, or 0 for now.  */
gmon_ref jit_name_frames (struct jit *jit, struct memory *code,
                          struct stack *stack, int64_t time, void *handle);

/* Whether some frames still have no name.  */
bool jit_awaits_names (struct jit *jit);

/* The SIZE bytes at ADDRESS are yet to be written to this process's descriptor
   FD.  If that is the log's, take them for written.  */
void jit_offer_buffer (struct jit *jit, int fd, struct memory *memory,
                       uintptr_t address, size_t size);

/* Name what can still be named, before the profile is finished.  */
void jit_finish (struct jit *jit, struct memory *code);

void jit_free (struct jit *jit);

#endif
