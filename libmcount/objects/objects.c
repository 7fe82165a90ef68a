#include "libmcount/objects/objects.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/state/arc_cache.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/store.h"

/* Every object that there has been.  */
static struct object *all_objects;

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

static void
add_record (struct object *object)
{
  if (object->ref || object->is_runtime)
    return;
  void *record = store_put (&own_store, GMON_OBJECT, &object->facts,
                            sizeof object->facts, object->path,
                            strlen (object->path) + 1);
  object->ref = store_ref (&own_store, record);
}

static bool
same_load (const struct object *one, const struct object *other)
{
  return !memcmp (&one->facts.flags, &other->facts.flags,
                  sizeof one->facts - sizeof one->facts.record)
         && same_string (one->path, other->path);
}

/* Retire whatever was at MODEL's addresses; return it if it is the same.  */
static struct object *
make_way (const struct object *model)
{
  struct object *same = NULL;
  bool stale_arcs = false;
  for (struct object *old = all_objects; old; old = old->next)
    if (overlap (old, model))
      {
        if (same_load (old, model))
          same = old;
        else
          {
            stale_arcs |= EXCHANGE (old->is_cached, false);
            STORE (old->state, OBJECT_GONE);
          }
      }
  if (stale_arcs)
    arc_caches_clear ();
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
      bool listed = object->state != OBJECT_GONE;
      add_record (object);
      object->link_namespace = model->link_namespace;
      STORE (object->state, OBJECT_LOADED);
      republish (listed ? NULL : object);
    }
  restore_signals (mask);
  return object;
}

void
objects_close (const void *cookie)
{
  struct object *object = all_objects;
  while (object && object != cookie)
    object = object->next;
  if (!object)
    return;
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
          STORE (object->state, OBJECT_GONE);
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
    add_record (loaded[i][version & 1]);
}
