#include "gprof-multi/load/places.h"

#include "gprof-multi/load/pack.h"
#include "gprof-multi/model/naming.h"

#include <stdlib.h>
#include <string.h>

/* With an object in a key of IFUNCS: several of them chose this code.  */
#define SHARED_CODE (UINT64_C (1) << 32)

bool
places_start (struct places *places, struct profile *profile,
              const struct inputs *inputs, const item_list *answers,
              const struct load_request *request)
{
  *places = (struct places){ .profile = profile, .request = request };
  for (size_t i = 0; i < PSEUDO_ROWS; i++)
    places->pseudo[i] = NO_INDEX;
  return objects_start (&places->objects, profile, inputs, answers, request);
}

void
places_free (struct places *places)
{
  objects_free (&places->objects);
  map_free (&places->by_name);
  map_free (&places->ifuncs);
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
  places->section = section;
  objects_enter (&places->objects, section);
  map_free (&places->ifuncs);
  if (section->entries[GMON_EXTENTS].count)
    qsort (section->entries[GMON_EXTENTS].items,
           section->entries[GMON_EXTENTS].count, sizeof (struct gmon_entry),
           compare_extents);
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
  struct place place = { .object = NO_INDEX, .address = address };
  if (link)
    place.object = objects_translate (&places->objects, link, &place.address);
  if (place.object == NO_INDEX)
    {
      uint32_t function = pseudo_function (
          places, link                           ? ROW_UNKNOWN
                  : address == GMON_AT_PROFILER  ? ROW_PROFILER
                  : address == GMON_AT_UNSAMPLED ? ROW_UNSAMPLED
                                                 : ROW_UNKNOWN);
      return (struct place){
        .object = places->profile->functions.items[function].object
      };
    }
  if (places->request->pack)
    pack_note_address (places->request->pack, place.object, place.address);
  struct object *file = places->profile->objects.items[place.object].file;
  place.is_covered
      = file && object_function_at (file, place.address, &place.code);
  if (!place.is_covered)
    {
      const struct gmon_extent *extent
          = extent_at (places->section, link, address);
      place.is_covered = extent != NULL;
      place.code = (struct code_function){
        .start
        = extent ? extent->start - (address - place.address) : place.address
      };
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

void
place_count_inlined (struct places *places, const struct place *hook,
                     uint32_t callee, uint64_t calls)
{
  profile_count_inlined (places->profile, place_function (places, hook),
                         hook->address, callee, calls);
  if (places->part)
    *VECTOR_ADD (&places->part->calls)
        = (struct function_calls){ callee, calls };
}
