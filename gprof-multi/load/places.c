#include "gprof-multi/load/places.h"

#include "gmon/digest.h"
#include "gprof-multi/model/naming.h"
#include "gprof-multi/support/path.h"

#include <stdlib.h>
#include <string.h>

/* With an object in a key of IFUNCS: several of them chose this code.  */
#define SHARED_CODE (UINT64_C (1) << 32)

bool
places_start (struct places *places, struct profile *profile,
              const char *executable, const struct load_request *request)
{
  *places = (struct places){ .profile = profile,
                             .request = request,
                             .given_path = executable };
  for (size_t i = 0; i < PSEUDO_ROWS; i++)
    places->pseudo[i] = NO_INDEX;
  if (executable)
    places->given = object_open (executable, &places->request->search);
  return !executable || places->given;
}

void
places_free (struct places *places)
{
  if (places->given)
    object_close (places->given);
  free (places->other_path);
  free (places->objects);
  map_free (&places->by_path);
  map_free (&places->by_build);
  map_free (&places->by_name);
  map_free (&places->taken);
  map_free (&places->ifuncs);
}

static struct object_identity
identity_of (const struct gmon_object *object)
{
  return (struct object_identity){ object->build_id, object->build_id_size,
                                   object->flags & GMON_OBJECT_DIGEST,
                                   object->digest };
}

static bool
is_given (const struct places *places, const struct gmon_item *item)
{
  struct object_identity identity = identity_of (&item->object);
  return places->given && (item->object.flags & GMON_OBJECT_EXECUTABLE)
         && object_matches (places->given, &identity);
}

/* A file at the recorded path fits even if it has been rebuilt; that is worth
   only the warning that any rebuilt object gets.  */
static void
try_given (struct places *places, const struct gmon_item *executable)
{
  places->given_fits = same_file (places->given_path, executable->tail)
                       || is_given (places, executable);
  if (!places->given_fits && !places->other_path)
    {
      places->other_path = xstrdup (executable->tail);
      places->other_file = places->section->file;
    }
}

bool
places_check_executable (const struct places *places)
{
  return places->given_fits || !places->other_path
         || fail ("%s: is the wrong executable for %s, which does not match "
                  "its build and was recorded from %s; give that one, or none",
                  places->given_path, places->other_file, places->other_path);
}

static int
compare_extents (const void *left, const void *right)
{
  const struct gmon_extent *a = &((const struct gmon_entry *)left)->extent;
  const struct gmon_extent *b = &((const struct gmon_entry *)right)->extent;
  return a->object != b->object ? COMPARE (a->object, b->object)
                                : COMPARE (a->start, b->start);
}

void
places_enter (struct places *places, struct section *section)
{
  size_t count = section->items[GMON_OBJECT].count;
  places->section = section;
  places->objects
      = xreallocarray (places->objects, count, sizeof *places->objects);
  map_free (&places->taken);
  map_free (&places->ifuncs);
  for (size_t i = 0; i < count; i++)
    {
      const struct gmon_item *item = &section->items[GMON_OBJECT].items[i];
      places->objects[i] = NO_INDEX;
      if (places->given_path && !places->given_fits
          && (item->object.flags & GMON_OBJECT_EXECUTABLE))
        try_given (places, item);
    }
  if (section->entries[GMON_EXTENTS].count)
    qsort (section->entries[GMON_EXTENTS].items,
           section->entries[GMON_EXTENTS].count, sizeof (struct gmon_entry),
           compare_extents);
}

static const struct gmon_item *
linked_object (const struct places *places, uint32_t link)
{
  return &places->section->items[GMON_OBJECT].items[link - 1];
}

static struct object *
open_object (struct places *places, uint32_t link)
{
  const struct gmon_item *item = linked_object (places, link);
  if (is_given (places, item))
    {
      struct object *given = places->given;
      places->given = NULL;
      return given;
    }
  for (size_t i = 0; i < places->section->items[GMON_IMAGE].count; i++)
    {
      const struct gmon_item *image
          = &places->section->items[GMON_IMAGE].items[i];
      if (image->image.object == link)
        return object_from_image (item->tail, image->tail, image->image.size,
                                  &places->request->search);
    }
  if (item->object.flags & GMON_OBJECT_VDSO)
    return NULL;
  struct object_identity identity = identity_of (&item->object);
  return object_find (item->tail, &identity, &places->request->search);
}

static uint64_t
build_key (const struct gmon_item *item)
{
  const struct gmon_object *object = &item->object;
  if (object->build_id_size)
    return gmon_digest (0, object->build_id, object->build_id_size);
  return object->flags & GMON_OBJECT_DIGEST ? object->digest
                                            : hash_string (item->tail);
}

/* One build is one object wherever it lay, but copies of it that one process
   loaded from different paths stay apart.  */
static uint32_t
find_object (struct places *places, uint32_t link)
{
  const struct gmon_item *item = linked_object (places, link);
  uint64_t build = build_key (item), path = hash_string (item->tail);
  uint32_t index = map_find (&places->by_path, build, path);
  if (index != NO_INDEX)
    return index;
  index = map_find (&places->by_build, build, 0);
  if (index == NO_INDEX || map_find (&places->taken, index, 0) != NO_INDEX)
    {
      struct object *file = open_object (places, link);
      if (file && places->request->symbols
          && (item->object.flags & GMON_OBJECT_EXECUTABLE))
        object_use_symbols (file, places->request->symbols);
      index = profile_add_object (places->profile, item->tail, file);
      places->profile->objects.items[index].instrumented
          = file && object_facts (file)->calls_hooks;
      places->profile->objects.items[index].build = build;
      map_intern (&places->by_build, build, 0, index);
    }
  return map_intern (&places->by_path, build, path, index);
}

static uint32_t
object_of_link (struct places *places, uint32_t link)
{
  uint32_t *index = &places->objects[link - 1];
  if (*index == NO_INDEX)
    {
      *index = find_object (places, link);
      map_intern (&places->taken, *index, 0, 0);
      uint32_t flags = linked_object (places, link)->object.flags;
      struct profile_object *object = &places->profile->objects.items[*index];
      object->is_executable |= (flags & GMON_OBJECT_EXECUTABLE) != 0;
      object->libcalls |= (flags & GMON_OBJECT_LIBCALLS) != 0;
    }
  return *index;
}

/* The recorded bounds of the function around ADDRESS, or NULL.  */
static const struct gmon_extent *
extent_at (const struct section *section, uint32_t link, uint64_t address)
{
  const struct gmon_entry *entries = section->entries[GMON_EXTENTS].items;
  struct gmon_entry key = { .extent = { .start = address, .object = link } };
  size_t low = 0, high = section->entries[GMON_EXTENTS].count;
  while (low < high)
    {
      size_t middle = low + (high - low) / 2;
      if (compare_extents (&entries[middle], &key) <= 0)
        low = middle + 1;
      else
        high = middle;
    }
  const struct gmon_extent *extent = low ? &entries[low - 1].extent : NULL;
  return extent && extent->object == link
                 && address - extent->start < extent->size
             ? extent
             : NULL;
}

uint32_t
pseudo_function (struct places *places, enum pseudo_row row)
{
  if (places->pseudo[row] == NO_INDEX)
    places->pseudo[row] = profile_add_pseudo (places->profile, row);
  return places->pseudo[row];
}

static struct place
place_as_linked (struct places *places, uint32_t link, uint64_t address)
{
  if (!link)
    {
      uint32_t function = pseudo_function (
          places, address == GMON_AT_PROFILER    ? ROW_PROFILER
                  : address == GMON_AT_UNSAMPLED ? ROW_UNSAMPLED
                                                 : ROW_UNKNOWN);
      return (struct place){
        .object = places->profile->functions.items[function].object
      };
    }
  uint64_t bias = linked_object (places, link)->object.bias;
  struct place place
      = { .object = object_of_link (places, link), .address = address - bias };
  struct object *file = places->profile->objects.items[place.object].file;
  place.is_covered
      = file && object_function_at (file, place.address, &place.code);
  if (!place.is_covered)
    {
      const struct gmon_extent *extent
          = extent_at (places->section, link, address);
      place.is_covered = extent != NULL;
      place.code
          = (struct code_function){ .start = extent ? extent->start - bias
                                                    : place.address };
    }
  return place;
}

void
places_adopt_ifuncs (struct places *places)
{
  const struct gmon_entry *arcs
      = places->section->entries[GMON_IFUNC_ARCS].items;
  for (uint32_t i = 0; i < places->section->entries[GMON_IFUNC_ARCS].count;
       i++)
    {
      const struct gmon_entry *it = &arcs[i];
      struct place ifunc
          = place_as_linked (places, it->object, it->arc.callee);
      map_intern (&places->ifuncs, ifunc.object, ifunc.code.start, i);
      if (it->enter.function_object != it->object)
        continue;
      struct place chosen
          = place_as_linked (places, it->object, it->enter.function);
      const struct gmon_entry *first = &arcs[map_intern (
          &places->ifuncs, chosen.object, chosen.code.start, i)];
      if (place_as_linked (places, first->object, first->arc.callee).address
          != ifunc.address)
        map_intern (&places->ifuncs, chosen.object | SHARED_CODE,
                    chosen.code.start, i);
    }
}

struct place
place_at (struct places *places, uint32_t link, uint64_t address)
{
  struct place place = place_as_linked (places, link, address);
  uint32_t index = map_find (&places->ifuncs, place.object, place.code.start);
  if (index == NO_INDEX
      || map_find (&places->ifuncs, place.object | SHARED_CODE,
                   place.code.start)
             != NO_INDEX)
    return place;
  const struct gmon_entry *it
      = &places->section->entries[GMON_IFUNC_ARCS].items[index];
  struct place ifunc = place_as_linked (places, it->object, it->arc.callee);
  place.is_resolver = ifunc.code.start == place.code.start;
  place.code = ifunc.code;
  return place;
}

struct place
place_before (struct places *places, uint32_t link, uint64_t address)
{
  return place_at (places, link, link ? address - 1 : address);
}

bool
place_by_name (struct places *places, uint32_t object, const char *name,
               struct place *place)
{
  struct object *file = places->profile->objects.items[object].file;
  if (!file)
    return false;
  size_t count;
  const struct code_function *all = object_functions (file, &count);
  if (map_find (&places->by_name, object, 0) == NO_INDEX)
    for (uint32_t i = 0; i < count; i++)
      if (all[i].name && !all[i].is_local)
        map_intern (&places->by_name, object, hash_string (all[i].name), i);
  map_intern (&places->by_name, object, 0, 0); /* OBJECT is indexed.  */

  uint32_t index
      = *name ? map_find (&places->by_name, object, hash_string (name))
              : NO_INDEX;
  if (index != NO_INDEX)
    *place
        = (struct place){ object, all[index].start, all[index], true, false };
  return index != NO_INDEX;
}

uint32_t
place_function (struct places *places, const struct place *place)
{
  return profile_code (places->profile, place->object, &place->code);
}

void
place_count (struct places *places, const struct place *caller,
             uint32_t callee, uint64_t calls, enum counting counting)
{
  profile_count (places->profile, place_function (places, caller),
                 caller->address, callee, calls, counting);
  if (places->part)
    *VECTOR_ADD (&places->part->calls)
        = (struct function_calls){ callee, calls };
}
