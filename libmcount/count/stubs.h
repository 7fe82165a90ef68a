/* Stubs that count calls into a library.  A stub puts the address of its slot
   in a scratch register and jumps to the slot's hook, and changes nothing
   else.  Its code is thus the same whatever it stands for: it is written once
   and never writable again, and serves another library once its own is gone.
 */

#ifndef LIBMCOUNT_COUNT_STUBS_H
#define LIBMCOUNT_COUNT_STUBS_H

#define STUB_SIZE 16

/* Offsets in struct stub_slot.  */
#define SLOT_FUNCTION 0
#define SLOT_TARGET 8
#define SLOT_HOOK 16

#ifndef __ASSEMBLER__

#include "libmcount/objects/objects.h"

struct stub_slot
{
  uintptr_t function; /* The true address of the dynamic symbol.  */
  uintptr_t target;   /* Where the call goes on to.  */
  void (*hook) (void);
  bool is_chosen; /* FUNCTION is an IFUNC, and TARGET the code it chose.  */
};

/* One library's stubs.  */
struct stub_area
{
  struct stub_area *next;
  struct object *library;
  uint8_t *code;
  struct stub_slot *slots;
  size_t capacity;
  size_t used;
};

/* These three run under the loader's lock.  */

/* An empty area with room for COUNT stubs, or NULL.  */
struct stub_area *stubs_reserve (struct object *library, size_t count);

/* A stub that counts a call of FUNCTION and goes on to TARGET.  */
uintptr_t stubs_add (struct stub_area *area, uintptr_t function,
                     uintptr_t target);

/* A resolver that returns a stub for what RESOLVER chooses.  This takes the
   room of two stubs.  */
uintptr_t stubs_add_resolver (struct stub_area *area, uintptr_t resolver);

/* The address that the program would have in place of ADDRESS, which lies in
   OBJECT, if there were no stubs.  OBJECT may be null.  */
uintptr_t stubs_origin (const struct object *object, uintptr_t address);

/* The hooks, in assembly, and what the second calls with the resolver's own
   arguments.  */
void hook_libcall (void);
void hook_resolver (void);
uintptr_t stubs_resolve (uintptr_t first, uintptr_t second,
                         struct stub_slot *slot);

#endif
#endif
