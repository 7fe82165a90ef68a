#include "libmcount/count/stub_slot.h"

#include "libmcount/base/lock.h"

_Static_assert(offsetof (struct stub_slot, function) == SLOT_FUNCTION
                   && offsetof (struct stub_slot, target) == SLOT_TARGET
                   && offsetof (struct stub_slot, hook) == SLOT_HOOK,
               "the stubs and hooks know struct stub_slot");

uintptr_t
stubs_origin (const struct object *object, uintptr_t address)
{
  if (!object || !object->stubs)
    return address;
  size_t offset = address - object->start;
  const struct stub_slot *slot = &object->stubs->slots[offset / STUB_SIZE];
  return (slot->type == GMON_IFUNC_ARCS ? LOAD (slot->target) : slot->function)
         + offset % STUB_SIZE;
}

/* Whether the program can come by the address of CODE under another name, and
   find it equal to the IFUNC's.  */
static bool
has_own_symbol (const struct stub_area *area, uintptr_t code)
{
  const struct object *object = object_at (code);
  if (object != area->library)
    return object && !(object->facts.flags & GMON_OBJECT_VDSO);
  for (size_t i = 0; i < area->used; i++)
    if (area->slots[i].function == code)
      return true;
  return false;
}

uintptr_t
stubs_resolve (uintptr_t first, uintptr_t second, struct stub_slot *slot)
{
  struct stub_slot *counting = slot - 1;
  uintptr_t stub = slot->target;
  uintptr_t code
      = ((uintptr_t (*) (uintptr_t, uintptr_t))slot->function) (first, second);
  if (!code
      || (code != LOAD (counting->target)
          && has_own_symbol (object_at (stub)->stubs, code)))
    return code;
  STORE (counting->target, code);
  /* ld.so stores STUB in the GOT with no barrier of its own.  This one pairs
     with the one in aarch64's hook_libcall.  */
  __atomic_thread_fence (__ATOMIC_SEQ_CST);
  return stub;
}
