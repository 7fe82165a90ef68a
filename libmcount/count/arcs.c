#include "libmcount/count/arcs.h"

#include "libmcount/objects/extents.h"
#include "libmcount/state/process.h"
#include "libmcount/store/store.h"

#include CPU_HEADER (libmcount/base, machine.h)

_Static_assert(offsetof (struct gmon_arc, callee) == ARC_CALLEE
                   && offsetof (struct gmon_arc, caller) == ARC_CALLER
                   && offsetof (struct gmon_arc, calls) == ARC_CALLS,
               "the hooks know struct gmon_arc");

static struct thread *(*thread_self) (void);

struct call
{
  struct gmon_enter_arc model;
  struct entry_kind kind;
  struct object *callee;
  struct object *caller;
};

static gmon_ref
ref_of (const struct object *object)
{
  return object ? object->ref : 0;
}

static void
mark_cached (struct object *object)
{
  if (object && !object->is_cached)
    object->is_cached = true;
}

void
arcs_init (struct thread *(*find_thread) (void))
{
  thread_self = find_thread;
}

/* Slots that a change of the mask has left behind only cause misses.  */
static void
note_displacement (struct thread *thread, uint32_t mask)
{
  if (++thread->displacements <= mask)
    return;
  thread->displacements = 0;
  if (mask < 8 * thread->writer->entry_count)
    arc_caches_grow (mask);
}

/* The newer arc gets the first slot and moves the older to the second.  */
static void
cache_arc (struct thread *thread, struct gmon_arc *arc)
{
  struct gmon_arc **cache = thread->arc_cache;
  uint32_t mask = LOAD (arc_cache_mask);
  size_t slot
      = ((arc->callee * ARC_HASH_FACTOR + arc->caller) >> ARCH_CODE_SHIFT)
        & mask;
  if (cache[slot | 1] && cache[slot & ~1UL] && cache[slot ^ 1] != arc)
    note_displacement (thread, mask);
  if (slot < 2)
    slot = 1;
  else if (cache[slot])
    STORE (cache[slot ^ 1], cache[slot]);
  STORE (cache[slot], arc);
}

static struct gmon_arc *
add_arc (struct writer *writer, struct call *call)
{
  struct gmon_enter_arc *model = &call->model;
  signal_set mask = block_signals ();
  /* A handler may have added it since the search.  */
  struct gmon_arc *arc = writer_find (writer, call->kind.tag, model);
  if (!arc)
    {
      struct object *function = object_at (model->function);
      model->function_object = ref_of (function);
      record_extent (writer, call->callee, model->arc.callee);
      record_extent (writer, call->caller, model->arc.caller - 1);
      record_extent (writer, function, model->function);
      arc = writer_add (writer, &call->kind, model);
    }
  restore_signals (mask);
  return arc;
}

static struct gmon_arc *
find_arc (struct writer *writer, struct call *call)
{
  struct gmon_arc *model = &call->model.arc;
  call->callee = object_at (model->callee);
  call->caller = object_at (model->caller - 1);
  /* What the runtime calls, libc would have called without it.  */
  if (call->caller && call->caller->is_runtime)
    {
      model->caller
          = current_thread ? current_thread->outer_caller : GMON_AT_PROFILER;
      call->caller = object_at (model->caller - 1);
    }
  model->caller_object = ref_of (call->caller);
  call->kind.object = ref_of (call->callee);
  call->kind.tag = (uint64_t)call->kind.object << 32 | model->caller_object;
  call->kind.tag |= !call->kind.tag;

  struct gmon_arc *arc = writer_find (writer, call->kind.tag, model);
  return arc || !store_has_room (&own_store) ? arc : add_arc (writer, call);
}

/* Count a call in WRITER, which may be null.  Returns its arc, or NULL if the
   call is lost.  */
static struct gmon_arc *
count_in (struct writer *writer, enum gmon_type type, uintptr_t callee,
          uintptr_t caller, uintptr_t function)
{
  struct call call;
  call.model
      = (struct gmon_enter_arc){ { callee, caller, 0, 0, 0 }, function, 0, 0 };
  call.kind.type = type;
  call.kind.size = type == GMON_ENTER_ARCS || type == GMON_IFUNC_ARCS
                       ? sizeof (struct gmon_enter_arc)
                       : sizeof (struct gmon_arc);
  struct gmon_arc *arc = writer ? find_arc (writer, &call) : NULL;
  if (!arc)
    {
      ATOMIC_ADD (process_record->lost_calls, 1);
      return NULL;
    }
  /* A handler may count the same arc between a load and a store.  */
  __atomic_add_fetch (&arc->calls, 1, __ATOMIC_RELAXED);
  mark_cached (call.callee);
  mark_cached (call.caller);
  return arc;
}

static void
count (enum gmon_type type, uintptr_t callee, uintptr_t caller,
       uintptr_t function)
{
  struct thread *thread = thread_self ();
  struct gmon_arc *arc = count_in (thread ? thread->writer : NULL, type,
                                   callee, caller, function);
  if (arc)
    cache_arc (thread, arc);
}

struct gmon_arc *
count_patched (struct writer *writer, uintptr_t callee, uintptr_t caller)
{
  return count_in (writer, GMON_PATCHED_ARCS, callee, caller, 0);
}

void
count_mcount (uintptr_t callee, uintptr_t caller)
{
  count (GMON_MCOUNT_ARCS, callee, caller, 0);
}

void
count_enter (uintptr_t callee, uintptr_t caller, uintptr_t function)
{
  count (GMON_ENTER_ARCS, callee, caller,
         stubs_origin (object_at (function), function));
}

void
count_libcall (const struct stub_slot *slot, uintptr_t caller)
{
  count (slot->type, slot->function, caller,
         slot->type == GMON_IFUNC_ARCS ? slot->target : 0);
}
