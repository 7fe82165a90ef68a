/* Watching the system calls that concern the patcher, in every object, counted
   or not.  After clone and fork, the child gets counters of its own before it
   runs any of the program.  rt_sigaction puts a trampoline before each
   handler.  When arch_prctl is about %gs, counting ends.  */

#ifndef LIBMCOUNT_PATCH_X86_64_SYSTEM_CALLS_H
#define LIBMCOUNT_PATCH_X86_64_SYSTEM_CALLS_H

#include "libmcount/objects/dynamic.h"

enum
{
  MOST_WATCHES = 48
};

#define USES_GS "the program uses the register %gs itself"

struct watches
{
  bool sets_gs; /* The object has instructions for the base of %gs.  */
  bool has_clone;
  unsigned count;
  /* From an instruction that has room for a jump, up to the system call.  */
  struct watch_site
  {
    uint8_t *start;
    uint8_t size;
  } sites[MOST_WATCHES];
};

void watches_find (struct watches *watches, const struct dynamic *dynamic,
                   const struct object *object);

/* Write their stubs to MEMORY, a page, and lead the writable code there.  */
void watches_write (const struct watches *watches, uint8_t *memory);

/* The original address for PC, which lies in MEMORY.  *HAS_CLONED says whether
   the system call has been made.  */
uintptr_t watch_origin (const uint8_t *memory, uintptr_t pc, bool *has_cloned);

#endif
