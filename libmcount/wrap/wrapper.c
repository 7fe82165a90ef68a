#include "libmcount/wrap/wrapper.h"

#include "libmcount/objects/objects.h"
#include "libmcount/state/thread.h"

static void *reals[MAX_NAMESPACES][MAX_WRAPPERS];
static bool has_second_libc;

BIND (__errno_location, NULL, WRAP_NEVER);

void
wrapper_set_real (const struct wrapper *wrapper, long link_namespace,
                  void *real)
{
  reals[link_namespace][wrapper - __start_gmon_wrappers] = real;
  has_second_libc |= link_namespace > 0;
}

void *
wrapper_real (const struct wrapper *wrapper, const void *caller)
{
  size_t row = wrapper - __start_gmon_wrappers;
  const struct object *object
      = has_second_libc ? object_at ((uintptr_t)caller) : NULL;
  void *real = reals[object ? object->link_namespace : 0][row];
  /* A pointer to the function may have crossed into another namespace.  */
  for (int other = 0; !real && other < MAX_NAMESPACES; other++)
    real = reals[other][row];
  /* GMON_COUNT may count the call that is about to be made.  */
  if (current_thread)
    current_thread->outer_caller
        = wrapper->use == WRAP_NEVER ? GMON_AT_PROFILER : (uintptr_t)caller;
  return real;
}

uintptr_t
wrapper_real_between (const struct wrapper *wrapper, uintptr_t start,
                      uintptr_t end)
{
  for (int i = 0; i < MAX_NAMESPACES; i++)
    {
      uintptr_t real = (uintptr_t)reals[i][wrapper - __start_gmon_wrappers];
      if (real >= start && real < end)
        return real;
    }
  return 0;
}

int *
errno_of (const void *caller)
{
  return ((int *(*)(void))wrapper_real (&wrapper___errno_location, caller)) ();
}
