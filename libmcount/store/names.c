#include "libmcount/store/names.h"

#include "gmon/digest.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/store/writer.h"

/* The ranges start well above the addresses that mean "no object".  */
#define FIRST_ADDRESS UINT64_C (0x1000)
#define LAST_ADDRESS (UINT64_C (1) << 62)

struct name_table
{
  struct lock lock;
  gmon_ref objects[NAMED_OBJECTS];
  uint64_t addresses_used;
  struct writer writer; /* Only its index is used.  */
};

static struct name_table *
table_of (struct store *store)
{
  lock_take (&store->lock);
  if (!store->names)
    STORE (store->names, pages_map (sizeof *store->names));
  lock_release (&store->lock);
  return store->names;
}

static gmon_ref
object_ref (struct store *store, enum named_object object)
{
  static const char paths[NAMED_OBJECTS][sizeof GMON_PYTHON_PATH]
      = { GMON_KERNEL_PATH, GMON_JIT_PATH, GMON_PYTHON_PATH };
  gmon_ref *ref = &store->names->objects[object];
  struct gmon_object model = { .flags = GMON_OBJECT_NAMED,
                               .start = FIRST_ADDRESS,
                               .end = LAST_ADDRESS };
  if (!*ref)
    *ref = store_ref (store,
                      store_put (store, GMON_OBJECT, &model, sizeof model,
                                 paths[object], sizeof paths[object]));
  return *ref;
}

static const char *
file_of (const struct code_name *name)
{
  return name->file ? name->file : "";
}

static struct gmon_name
model_of (gmon_ref object, const struct code_name *name)
{
  size_t size = sizeof (struct gmon_name) + strlen (name->name)
                + strlen (file_of (name)) + 2;
  return (struct gmon_name){ .record = { round_up (size, RECORD_ALIGNMENT),
                                         GMON_NAME },
                             .object = object,
                             .line = name->line,
                             .size = greater (name->size, 1),
                             .flags = name->flags };
}

static struct gmon_name *
add_name (struct store *store, struct gmon_name model,
          const struct code_name *name)
{
  struct gmon_name *record = store_add (store, model.record.size);
  if (!record)
    return NULL;
  size_t name_size = strlen (name->name) + 1;
  model.record.type = GMON_PENDING;
  *record = model;
  memcpy (record + 1, name->name, name_size);
  memcpy ((char *)(record + 1) + name_size, file_of (name),
          strlen (file_of (name)));
  store_publish (store, &record->record, GMON_NAME);
  return record;
}

static uint64_t
take_addresses (struct name_table *table, uint32_t count)
{
  table->addresses_used += count;
  return FIRST_ADDRESS + table->addresses_used - count;
}

/* The index compares a record's size, type, object and line, and knows the
   rest by a digest.  */
static uint64_t
find_or_add (struct store *store, gmon_ref object,
             const struct code_name *name)
{
  struct name_table *table = store->names;
  struct gmon_name model = model_of (object, name);
  uint64_t tag = (uint64_t)model.flags << 32 | model.size;
  tag = gmon_digest (tag, name->name, strlen (name->name) + 1);
  tag = gmon_digest (tag, file_of (name), strlen (file_of (name))) | 1;
  struct gmon_name *record = writer_find (&table->writer, tag, &model);
  if (record)
    return record->start;
  model.start = take_addresses (table, model.size);
  record = add_name (store, model, name);
  if (!record)
    return 0;
  writer_remember (&table->writer, tag, record);
  return model.start;
}

/* Without a NAME, this only takes an address.  */
static struct gmon_frame
frame_for (struct store *store, enum named_object object,
           const struct code_name *name)
{
  struct gmon_frame frame = { 0 };
  struct name_table *table = table_of (store);
  if (!table)
    return frame;
  lock_take (&table->lock);
  frame.object = object_ref (store, object);
  if (frame.object)
    frame.address = name ? find_or_add (store, frame.object, name)
                         : take_addresses (table, 1);
  lock_release (&table->lock);
  return frame;
}

struct gmon_frame
intern_name (struct store *store, enum named_object object,
             const struct code_name *name)
{
  return frame_for (store, object, name);
}

struct gmon_frame
reserve_name (struct store *store, enum named_object object)
{
  return frame_for (store, object, NULL);
}

void
name_reserved (struct store *store, struct gmon_frame reserved,
               const struct code_name *name)
{
  struct gmon_name model = model_of (reserved.object, name);
  model.start = reserved.address;
  model.size = 1;
  if (reserved.address)
    add_name (store, model, name);
}

void
names_end (struct store *store)
{
  if (!store->names)
    return;
  writer_end (&store->names->writer);
  SYSCALL (munmap, store->names, sizeof *store->names);
  store->names = NULL;
}
