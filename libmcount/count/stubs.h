/* Stubs that count calls into a library.  A stub puts the address of its slot
   in a scratch register and jumps to the slot's hook, and changes nothing
   else.  Its code is thus the same whatever it stands for: it is written once
   and never writable again, and serves another library once its own is gone.
 */

#ifndef LIBMCOUNT_COUNT_STUBS_H
#define LIBMCOUNT_COUNT_STUBS_H

#include "libmcount/count/stub_slot.h"

/* These three run under the loader's lock.  */

/* An empty area with room for COUNT stubs, or NULL.  They will count in tables
   of TYPE.  */
struct stub_area *stubs_reserve (struct object *library, size_t count,
                                 enum gmon_type type);

/* A stub that counts a call of FUNCTION and goes on to TARGET.  */
uintptr_t stubs_add (struct stub_area *area, uintptr_t function,
                     uintptr_t target);

/* A resolver that returns a stub for what RESOLVER chooses.  This takes the
   room of two stubs.  */
uintptr_t stubs_add_resolver (struct stub_area *area, uintptr_t resolver);

/* What the stubs jump to, in assembly.  */
void hook_libcall (void);
void hook_resolver (void);

#endif
