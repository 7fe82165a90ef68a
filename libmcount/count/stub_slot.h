/* The data behind the stubs of stubs.h.  Everything here may run in a signal
   handler.  */

#ifndef LIBMCOUNT_COUNT_STUB_SLOT_H
#define LIBMCOUNT_COUNT_STUB_SLOT_H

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
  /* Of the tables that count it.  With GMON_IFUNC_ARCS, FUNCTION is an IFUNC,
     and TARGET the code that it chose.  */
  enum gmon_type type;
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
  enum gmon_type type;
};

/* The address that the program would have in place of ADDRESS, which lies in
   OBJECT, if there were no stubs.  OBJECT may be null.  */
uintptr_t stubs_origin (const struct object *object, uintptr_t address);

/* hook_resolver calls this with the resolver's own arguments.  */
uintptr_t stubs_resolve (uintptr_t first, uintptr_t second,
                         struct stub_slot *slot);

#endif

#endif
