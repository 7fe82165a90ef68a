#include "libmcount/sample/accounts.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/lock.h"
#include "libmcount/objects/extents.h"
#include "libmcount/state/process.h"
#include "libmcount/store/store.h"

/* Past so many threads, those of one name share a record, so that the file of
   a server with a thread for each request stops growing.  */
enum
{
  SEPARATE_THREADS = 1024,
  SHARED_NAMES = 256
};

static const char other_threads[GMON_THREAD_NAME_SIZE] = "<other threads>";

static struct books
{
  struct lock lock;
  int64_t accounted; /* On the process's CPU clock.  */
  unsigned separate_count;
  unsigned shared_count;
  struct gmon_thread *shared[SHARED_NAMES + 1];
} books;

static struct gmon_thread *
add_thread_record (int tid, const char *name)
{
  struct gmon_thread *record = store_add (sizeof *record);
  if (record)
    {
      record->tid = tid;
      memcpy (record->name, name, sizeof record->name);
      store_publish (&record->record, GMON_THREAD);
    }
  return record;
}

static bool
has_name (const struct gmon_thread *record, const char *name)
{
  return record && !memcmp (record->name, name, sizeof record->name);
}

static struct gmon_thread *
find_shared (const char *name)
{
  for (unsigned i = 0; i < books.shared_count; i++)
    if (has_name (books.shared[i], name))
      return books.shared[i];
  return NULL;
}

static struct gmon_thread *
shared_record (const char *name)
{
  struct gmon_thread *record = find_shared (name);
  if (!record && books.shared_count >= SHARED_NAMES)
    record = find_shared (name = other_threads);
  if (!record && books.shared_count <= SHARED_NAMES
      && (record = add_thread_record (0, name)))
    books.shared[books.shared_count++] = record;
  return record;
}

void
account_name (struct account *account, int tid,
              const char name[GMON_THREAD_NAME_SIZE])
{
  if (has_name (LOAD (account->record), name))
    return;
  lock_take (&books.lock);
  struct gmon_thread *record = LOAD (account->record);
  if (record && record->tid)
    memcpy (record->name, name, sizeof record->name);
  else if (tid && books.separate_count < SEPARATE_THREADS)
    {
      books.separate_count++;
      record = add_thread_record (tid, name);
    }
  else
    record = shared_record (name);
  if (record)
    STORE (account->record, record);
  lock_release (&books.lock);
}

static gmon_ref
record_frame (struct tables *tables, size_t level, gmon_ref caller,
              struct object *object, uintptr_t address)
{
  static const struct entry_kind kind
      = { GMON_FRAMES, 0, sizeof (struct gmon_frame), GMON_FRAMES };
  struct gmon_frame model = { address, caller, object ? object->ref : 0 };
  struct trail_step *step = &tables->trail[lesser (level, TRAIL_LENGTH - 1)];
  if (step->frame.address == address && step->frame.caller == caller
      && step->frame.object == model.object)
    return step->ref;
  const void *frame = tables_find (tables, kind.tag, &model);
  if (!frame && store_has_room ())
    {
      record_extent (tables, object, address);
      frame = tables_add (tables, &kind, &model);
    }
  *step = (struct trail_step){ model, frame ? store_ref (frame) : 0 };
  return step->ref;
}

struct place
record_stack (struct tables *tables, const struct stack *stack,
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
      caller = record_frame (tables, stack->depth - 1 - depth, caller,
                             is_known ? object : NULL,
                             is_known ? frame->address : pseudo_address);
      if (!caller)
        break;
    }
  return (struct place){ caller, stack->end };
}

struct place
unsampled_place (struct tables *tables)
{
  return (struct place){ record_frame (tables, 0, 0, NULL, GMON_AT_UNSAMPLED),
                         GMON_WALK_NOT_TAKEN };
}

struct place
last_place (struct tables *tables, const struct account *account)
{
  struct place last;
  __atomic_load (&account->last, &last, __ATOMIC_ACQUIRE);
  return last.frame ? last : unsampled_place (tables);
}

static struct gmon_sample *
find_sample (struct tables *tables, const struct gmon_thread *record,
             struct place place, enum gmon_activity activity)
{
  static const struct entry_kind kind
      = { GMON_SAMPLES, 0, sizeof (struct gmon_sample), GMON_SAMPLES };
  if (!record || !place.frame)
    return NULL;
  struct gmon_sample model
      = { place.frame, store_ref (record), activity, place.walk_end, 0, 0 };
  struct gmon_sample *sample = tables_find (tables, kind.tag, &model);
  return sample ? sample : tables_add (tables, &kind, &model);
}

void
charge (struct tables *tables, struct account *account, struct place place,
        enum gmon_activity activity, int64_t ns, bool is_sample)
{
  struct gmon_sample *sample
      = find_sample (tables, LOAD (account->record), place, activity);
  if (sample)
    {
      sample->ns += ns;
      sample->samples += is_sample;
    }
  else
    {
      ATOMIC_ADD (process_record->lost_ns, ns);
      ATOMIC_ADD (process_record->lost_samples, is_sample);
    }
  if (is_sample)
    __atomic_store (&account->last, &place, __ATOMIC_RELEASE);
  ATOMIC_ADD (books.accounted, ns);
}

void
accounts_start_file (void)
{
  books.lock = (struct lock){ 0 };
  books.separate_count = books.shared_count = 0;
  books.accounted = clock_now (CLOCK_PROCESS_CPUTIME_ID);
}

void
accounts_close (struct tables *tables)
{
  if (!process_record->hz || process_record->clock != GMON_CLOCK_CPU
      || process_record->flags & GMON_PROCESS_WAS_PAUSED)
    return;
  int64_t rest = clock_now (CLOCK_PROCESS_CPUTIME_ID) - LOAD (books.accounted);
  if (rest < MILLISECOND)
    return;
  struct account account = { 0 };
  account_name (&account, 0, other_threads);
  charge (tables, &account, unsampled_place (tables), GMON_ACTIVITY_RUNNING,
          rest, false);
}
