#include "libmcount/objects/objects.h"

#include "gmon/digest.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/objects/records.h"
#include "libmcount/state/arc_cache.h"
#include "libmcount/store/notes.h"

enum
{
  BUCKETS = 4096,
  MOST_STALE = 16
};

/* Every object that there has been.  */
static struct object *all_objects;

/* Those that have been unloaded, hashed, in case they are loaded again.  */
static struct object *unloaded[BUCKETS];

/* Unloaded objects whose arcs may still be in some thread's cache.  */
static struct object *stale[MOST_STALE];
static size_t stale_count;

/* The loaded ones, by address, twice.  Readers use the list that VERSION's
   lowest bit names while the other is rewritten, and try again if VERSION
   has changed meanwhile.  */
static unsigned version;
static size_t counts[2];
static struct object *loaded[MAX_LOADED_OBJECTS][2];

struct object *
object_at (uintptr_t address)
{
  for (;;)
    {
      unsigned seen = LOAD (version), side = seen & 1;
      struct object *found = NULL;
      for (size_t low = 0, high = LOAD (counts[side]); low < high && !found;)
        {
          size_t middle = (low + high) / 2;
          struct object *object = LOAD (loaded[middle][side]);
          if (address < object->start)
            high = middle;
          else if (address >= object->end)
            low = middle + 1;
          else
            found = object;
        }
      if (LOAD (version) == seen)
        return found;
    }
}

static bool
overlap (const struct object *one, const struct object *other)
{
  return one->start < other->end && other->start < one->end;
}

/* Publish a list with ADDED, if not null, and without what is gone.  */
static void
republish (struct object *added)
{
  unsigned old = version & 1, side = !old;
  size_t count = 0;
  for (size_t i = 0; i < counts[old]; i++)
    {
      struct object *object = loaded[i][old];
      if (added && added->start < object->start)
        {
          STORE (loaded[count++][side], added);
          added = NULL;
        }
      if (object->state != OBJECT_GONE)
        STORE (loaded[count++][side], object);
    }
  if (added)
    STORE (loaded[count++][side], added);
  STORE (counts[side], count);
  ATOMIC_ADD (version, 1);
}

bool
object_pin (struct object *object)
{
  ATOMIC_ADD (object->pins, 1);
  if (__atomic_load_n (&object->state, __ATOMIC_SEQ_CST) == OBJECT_LOADED)
    return true;
  object_unpin (object);
  return false;
}

void
object_unpin (struct object *object)
{
  ATOMIC_ADD (object->pins, -1);
}

static bool
same_load (const struct object *one, const struct object *other)
{
  return !memcmp (&one->facts.flags, &other->facts.flags,
                  sizeof one->facts - sizeof one->facts.record)
         && same_string (one->path, other->path);
}

static struct object **
bucket_of (const struct object *object)
{
  uint64_t hash = gmon_digest (object->start ^ object->facts.digest,
                               object->path, strlen (object->path));
  hash = gmon_digest (hash, object->facts.build_id, sizeof hash);
  return &unloaded[hash % BUCKETS];
}

static void
forget_stale_arcs (void)
{
  arc_caches_clear ();
  while (stale_count)
    stale[--stale_count]->is_cached = false;
}

static void
retire (struct object *object)
{
  STORE (object->state, OBJECT_GONE);
  object->next_unloaded = *bucket_of (object);
  *bucket_of (object) = object;
  if (!object->is_cached)
    return;
  if (stale_count == MOST_STALE)
    forget_stale_arcs ();
  stale[stale_count++] = object;
}

/* Take the object that was loaded just like MODEL off its list, or NULL.  */
static struct object *
revive (const struct object *model)
{
  struct object **link = bucket_of (model);
  while (*link && !same_load (*link, model))
    link = &(*link)->next_unloaded;
  struct object *same = *link;
  if (same)
    *link = same->next_unloaded;
  return same;
}

/* Retire whatever is at MODEL's addresses.  Return the object that was loaded
   just like it before, or NULL.  */
static struct object *
make_way (const struct object *model)
{
  bool has_retired = false;
  for (size_t i = 0; i < counts[version & 1]; i++)
    if (overlap (loaded[i][version & 1], model))
      {
        retire (loaded[i][version & 1]);
        has_retired = true;
      }
  if (has_retired)
    republish (NULL);
  struct object *same = revive (model);
  for (size_t i = stale_count; i-- > 0;)
    if (stale[i] == same)
      stale[i] = stale[--stale_count];
  for (size_t i = 0; i < stale_count; i++)
    if (overlap (stale[i], model))
      forget_stale_arcs ();
  return same;
}

static struct object *
keep_object (const struct object *model)
{
  struct object *object = keep_bytes (sizeof *object);
  const char *path = keep_string (model->path);
  if (!object || !path)
    return NULL;
  *object = *model;
  object->path = path;
  object->real_path = model->real_path ? keep_string (model->real_path) : NULL;
  object->state = OBJECT_GONE;
  object->next = all_objects;
  STORE (all_objects, object);
  return object;
}

struct object *
objects_add (const struct object *model)
{
  signal_set mask = block_signals ();
  struct object *object = make_way (model);
  if (counts[version & 1] == MAX_LOADED_OBJECTS)
    {
      static bool noted;
      if (!EXCHANGE (noted, true))
        NOTE ("past 16384 loaded objects, code is shown as unknown");
      object = NULL;
    }
  else if (object || (object = keep_object (model)))
    {
      record_object (object);
      object->link_namespace = model->link_namespace;
      STORE (object->state, OBJECT_LOADED);
      republish (object);
    }
  restore_signals (mask);
  return object;
}

void
objects_close (const void *cookie)
{
  struct object *object = NULL;
  for (size_t i = 0; i < counts[version & 1]; i++)
    if (loaded[i][version & 1] == cookie)
      object = loaded[i][version & 1];
  if (!object)
    return;
  signal_set mask = block_signals ();
  record_names_if_gone (object);
  restore_signals (mask);
  EXCHANGE (object->state, OBJECT_CLOSING);
  while (__atomic_load_n (&object->pins, __ATOMIC_SEQ_CST) > 0)
    {
      /* Yielding would not let a thread of lower priority finish.  */
      struct timespec moment = { 0, 20000 };
      SYSCALL (nanosleep, &moment, 0);
    }
}

void
objects_settle (void)
{
  bool changed = false;
  for (size_t i = 0; i < counts[version & 1]; i++)
    {
      struct object *object = loaded[i][version & 1];
      /* What is still readable may be another thread's new mapping, so it
         keeps its name but is never read again.  */
      if (object->state == OBJECT_CLOSING && !is_readable (object->start))
        {
          retire (object);
          changed = true;
        }
    }
  if (changed)
    republish (NULL);
}

void
objects_forget_parent (void)
{
  for (struct object *object = all_objects; object; object = object->next)
    {
      object->ref = 0;
      object->pins = 0;
      object->has_image = false;
    }
}

void
objects_start_file (void)
{
  for (size_t i = 0; i < counts[version & 1]; i++)
    record_object (loaded[i][version & 1]);
}

/* Another thread may be loading a library, so this does not use the list of
   loaded ones.  */
void
objects_finish_file (void)
{
  int64_t budget = -1;
  for (struct object *object = LOAD (all_objects); object;
       object = object->next)
    {
      if (object->ref)
        record_digest (object, &budget);
      if (object_pin (object))
        {
          record_names_if_gone (object);
          object_unpin (object);
        }
    }
}
