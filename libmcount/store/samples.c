#include "libmcount/store/samples.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/store/timeline.h"

/* Past so many threads, those of one name share a record, so that the file of
   a server with a thread for each request stops growing.  */
enum
{
  SEPARATE_THREADS = 1024
};

static const char other_threads[GMON_THREAD_NAME_SIZE] = "<other threads>";

static struct gmon_thread *
add_thread_record (struct store *store, int tid, const char *name)
{
  struct gmon_thread model = { .tid = tid };
  memcpy (model.name, name, sizeof model.name);
  return store_put (store, GMON_THREAD, &model, sizeof model, "", 0);
}

static bool
has_name (const struct gmon_thread *record, const char *name)
{
  return record && !memcmp (record->name, name, sizeof record->name);
}

static struct gmon_thread *
find_shared (struct store *store, const char *name)
{
  for (unsigned i = 0; i < store->threads.shared_count; i++)
    if (has_name (store->threads.shared[i], name))
      return store->threads.shared[i];
  return NULL;
}

static struct gmon_thread *
shared_record (struct store *store, const char *name)
{
  struct gmon_thread *record = find_shared (store, name);
  if (!record && store->threads.shared_count >= SHARED_THREAD_NAMES)
    record = find_shared (store, name = other_threads);
  if (!record && store->threads.shared_count <= SHARED_THREAD_NAMES
      && (record = add_thread_record (store, 0, name)))
    store->threads.shared[store->threads.shared_count++] = record;
  return record;
}

void
account_name (struct store *store, struct account *account, int tid,
              const char name[GMON_THREAD_NAME_SIZE])
{
  if (has_name (LOAD (account->record), name))
    return;
  lock_take (&store->threads.lock);
  struct gmon_thread *record;
  if (tid && store->threads.separate_count < SEPARATE_THREADS)
    {
      store->threads.separate_count++;
      record = add_thread_record (store, tid, name);
    }
  else
    record = shared_record (store, name);
  if (record)
    STORE (account->record, record);
  lock_release (&store->threads.lock);
}

struct account
other_threads_account (struct store *store)
{
  struct account account = { 0 };
  account_name (store, &account, 0, other_threads);
  return account;
}

gmon_ref
intern_frame (struct writer *writer, size_t level, struct gmon_frame frame,
              bool *is_new)
{
  static const struct entry_kind kind
      = { GMON_FRAMES, 0, sizeof frame, GMON_FRAMES };
  struct trail_step *step = &writer->trail[lesser (level, TRAIL_LENGTH - 1)];
  *is_new = false;
  if (step->frame.address == frame.address
      && step->frame.caller == frame.caller
      && step->frame.object == frame.object)
    return step->ref;
  const void *entry = writer_find (writer, kind.tag, &frame);
  if (!entry)
    *is_new = (entry = writer_add (writer, &kind, &frame));
  *step = (struct trail_step){ frame, store_ref (writer->store, entry) };
  return step->ref;
}

void
intern_extent (struct writer *writer, struct gmon_extent extent)
{
  static const struct entry_kind kind
      = { GMON_EXTENTS, 0, sizeof extent, GMON_EXTENTS };
  if (!writer_find (writer, kind.tag, &extent))
    writer_add (writer, &kind, &extent);
}

struct place
unsampled_place (struct writer *writer)
{
  struct gmon_frame frame = { .address = GMON_AT_UNSAMPLED };
  return (struct place){ intern_frame (writer, 0, frame, &(bool){ false }),
                         GMON_WALK_NOT_TAKEN };
}

struct place
last_place (struct writer *writer, const struct account *account)
{
  struct place last;
  __atomic_load (&account->last, &last, __ATOMIC_ACQUIRE);
  return last.frame ? last : unsampled_place (writer);
}

static struct gmon_sample *
find_sample (struct writer *writer, const struct gmon_thread *record,
             const struct charge *charge)
{
  if (!record || !charge->place.frame)
    return NULL;
  uint64_t tag = (uint64_t)charge->system_call << 32 | charge->cause << 8
                 | GMON_SAMPLES;
  struct entry_kind kind
      = { GMON_SAMPLES, 0, sizeof (struct gmon_sample), tag };
  struct gmon_sample model = { .frame = charge->place.frame,
                               .thread = store_ref (writer->store, record),
                               .activity = charge->activity,
                               .walk_end = charge->place.walk_end,
                               .cause = charge->cause,
                               .system_call = charge->system_call };
  struct gmon_sample *sample = writer_find (writer, tag, &model);
  return sample ? sample : writer_add (writer, &kind, &model);
}

gmon_ref
charge_time (struct writer *writer, struct account *account,
             struct charge charge)
{
  struct store *store = writer->store;
  struct gmon_sample *sample
      = find_sample (writer, LOAD (account->record), &charge);
  if (sample)
    {
      sample->ns += charge.ns;
      sample->samples += charge.samples;
      if (store->timeline)
        timeline_add (store, store_ref (store, sample), charge.ns, charge.at);
    }
  else if (store->process)
    {
      ATOMIC_ADD (store->process->lost_ns, charge.ns);
      ATOMIC_ADD (store->process->lost_samples, charge.samples);
    }
  if (charge.samples)
    __atomic_store (&account->last, &charge.place, __ATOMIC_RELEASE);
  ATOMIC_ADD (store->charged_ns, charge.ns);
  return store_ref (store, sample);
}
