#include "libmcount/sample/accounts.h"

#include "libmcount/base/clock.h"
#include "libmcount/objects/extents.h"
#include "libmcount/objects/objects.h"
#include "libmcount/state/process.h"

/* The process's CPU time when its profile began.  */
static int64_t first_cpu_time;

struct place
record_stack (struct writer *writer, const struct stack *stack,
              bool is_blocked)
{
  gmon_ref caller = 0;
  bool in_unknown = false;
  for (size_t depth = stack->depth; depth-- > 0;)
    {
      const struct stack_frame *frame = &stack->frames[depth];
      struct object *object = frame->object;
      bool is_ours = object && object->is_runtime;
      bool is_known = object && object->ref;
      /* The program does not know of the wrappers between its frames, and a
         run of nameless frames says no more than one.  */
      if (is_ours ? depth > 0 || (is_blocked && caller)
                  : !is_known && in_unknown)
        continue;
      in_unknown = !is_known;
      uintptr_t pseudo_address = is_ours ? GMON_AT_PROFILER : GMON_AT_UNKNOWN;
      struct gmon_frame model = { is_known ? frame->address : pseudo_address,
                                  caller, is_known ? object->ref : 0 };
      bool is_new;
      caller = intern_frame (writer, stack->depth - 1 - depth, model, &is_new);
      if (is_new && is_known)
        record_extent (writer, object, frame->address);
      if (!caller)
        break;
    }
  return (struct place){ caller, stack->end };
}

void
accounts_start_file (void)
{
  first_cpu_time = clock_now (CLOCK_PROCESS_CPUTIME_ID);
}

void
accounts_close (struct writer *writer)
{
  if (!process_record->hz || process_record->clock != GMON_CLOCK_CPU
      || process_record->flags & GMON_PROCESS_WAS_PAUSED)
    return;
  int64_t rest = clock_now (CLOCK_PROCESS_CPUTIME_ID) - first_cpu_time
                 - LOAD (own_store.charged_ns);
  if (rest < MILLISECOND)
    return;
  struct account account = other_threads_account (&own_store);
  charge (writer, &account, unsampled_place (writer), GMON_ACTIVITY_RUNNING,
          rest, false);
}
