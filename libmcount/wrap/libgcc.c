/* Letting libgcc's unwinder pass our frames, as it must to run the destructors
   of a thread that is cancelled in a wrapper.  One that was built for a glibc
   before 2.35 sees only the objects of its own namespace.  */

#include "libmcount/objects/objects.h"
#include "libmcount/wrap/wrapper.h"

struct bases
{
  void *text;
  void *data;
  void *function;
};

WRAPPER (const void *, _Unwind_Find_FDE, void *pc, struct bases *bases)
{
  const void *record = REAL (_Unwind_Find_FDE) (pc, bases);
  const struct object *object = record ? NULL : object_at ((uintptr_t)pc);
  struct eh_fde fde;
  if (!object || !object->is_runtime
      || !unwind_tables_find (&object->tables, (uintptr_t)pc, &fde))
    return record;
  *bases = (struct bases){ .function = (void *)fde.start };
  return object->tables.frames.bytes + fde.offset;
}
