/* There is no patcher for this CPU.  count/chosen_objects.c takes the patterns
   of GMON_COUNT for those of GMON_LIBCALLS instead.  */

#include "libmcount/patch/patch.h"
#include "libmcount/patch/detours.h"

void
patch_init (void (*check_fork) (void))
{
  (void)check_fork;
}

void
patch_object (const struct dynamic *dynamic, struct object *object,
              const char *name)
{
  (void)dynamic, (void)object, (void)name;
}

bool
patch_is_counting (const struct object *object)
{
  (void)object;
  return false;
}

uintptr_t
patch_past_counting (const struct object *object, uintptr_t function)
{
  (void)object, (void)function;
  return 0;
}

void
patch_start_file (void)
{
}

void
patch_fit_limit (uint64_t limit)
{
  (void)limit;
}

bool
patch_survive_fault (const void *address)
{
  (void)address;
  return false;
}

void
detour_hide (struct detour *detour, ucontext_t *context)
{
  (void)detour, (void)context;
}

void
detour_restore (const struct detour *detour, ucontext_t *context)
{
  (void)detour, (void)context;
}
