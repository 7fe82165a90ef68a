#include "libmcount/objects/records.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/objects/dynamic.h"
#include "libmcount/objects/file.h"
#include "libmcount/state/thread.h"
#include "libmcount/store/store.h"

enum
{
  MOST_NAMES = 65536,
  /* A byte takes about half a nanosecond, so this is 2% of the time.  */
  NS_PER_DIGESTED_BYTE = 25
};

static void
record_name (const struct object *object, uintptr_t start, size_t size,
             const char *name)
{
  size_t length = strlen (name);
  /* The zeroed record ends the name, and gives an empty path after it.  */
  struct gmon_name *record
      = store_add (&own_store, sizeof *record + length + 2);
  if (!record)
    return;
  record->object = object->ref;
  record->start = start;
  record->size = size;
  memcpy (record + 1, name, length);
  store_publish (&own_store, &record->record, GMON_NAME);
}

static void
record_exported_names (const struct object *object)
{
  struct dynamic dynamic = dynamic_of (&(struct link_map){
      .l_addr = object->facts.bias, .l_ld = (void *)object->dynamic_entries });
  ElfW (Sym) * symbol, *end;
  dynamic_exported (&dynamic, &symbol, &end);
  for (size_t count = 0; symbol < end && count < MOST_NAMES; symbol++)
    {
      uintptr_t start = object->facts.bias + symbol->st_value;
      if (!is_function (symbol) || !symbol->st_size
          || !object_holds (object, start))
        continue;
      record_name (object, start, symbol->st_size,
                   dynamic.strings + symbol->st_name);
      count++;
    }
}

void
record_object (struct object *object)
{
  if (object->ref || object->is_runtime)
    return;
  object->record = store_put (&own_store, GMON_OBJECT, &object->facts,
                              sizeof object->facts, object->path,
                              strlen (object->path) + 1);
  object->ref = store_ref (&own_store, object->record);
  if (object->ref && object->real_path)
    store_label (&own_store, GMON_LABEL_REAL_PATH, object->ref,
                 object->real_path);
  /* In a forked child, an object that is being closed may be unmapped.  */
  if (object->ref && object->is_fleeting && object->state != OBJECT_CLOSING)
    record_exported_names (object);
}

void
record_names_if_gone (struct object *object)
{
  if (object->ref && !object->is_packaged && !object->is_fleeting
      && !(object->facts.flags & GMON_OBJECT_VDSO) && file_is_gone (object)
      && !EXCHANGE (object->is_fleeting, true))
    record_exported_names (object);
}

struct digesting
{
  struct object *object;
  int64_t *budget;
};

static long
replace_stamp (void *pointer)
{
  const struct digesting *work = pointer;
  struct gmon_object *record = work->object->record;
  uint64_t digest;
  if (digest_stamped_file (work->object, work->budget, &digest))
    {
      record->digest = digest;
      STORE (record->flags,
             (record->flags & ~GMON_OBJECT_STAMP) | GMON_OBJECT_DIGEST);
    }
  return 0;
}

void
record_digest (struct object *object, int64_t *budget)
{
  if (!(object->record->flags & GMON_OBJECT_STAMP))
    return;
  if (*budget < 0)
    *budget = clock_now (CLOCK_PROCESS_CPUTIME_ID) / NS_PER_DIGESTED_BYTE;
  if (*budget > LARGEST_DIGESTED)
    with_own_descriptors (replace_stamp,
                          &(struct digesting){ object, budget });
}
