#include "gprof-multi/model/naming.h"

static struct object *
names_of (const struct profile *profile, uint32_t function)
{
  uint32_t object = profile->functions.items[function].object;
  return profile->objects.items[object].file;
}

static struct source_place
line_at (struct object *names, uint64_t address)
{
  struct source_place place;
  return names && object_line_at (names, address, &place) && place.line
             ? place
             : (struct source_place){ 0 };
}

uint32_t
profile_locate (struct profile *profile, uint32_t function, uint64_t address)
{
  uint32_t fresh = (uint32_t)profile->locations.count;
  uint32_t index
      = map_intern (&profile->location_index, function, address, fresh);
  if (index != fresh)
    return index;
  struct location location
      = { .function = function, .inlined_into = NO_INDEX, .address = address };
  if (profile->has_lines)
    location.place = line_at (names_of (profile, function), address);
  *VECTOR_ADD (&profile->locations) = location;
  return index;
}

struct stack
profile_push (struct profile *profile, struct stack caller, uint32_t function,
              uint64_t address)
{
  if (!profile->has_lines)
    return (struct stack){ profile_node (profile, caller.node, function),
                           NO_INDEX };
  return profile_frame (profile, caller,
                        profile_locate (profile, function, address));
}

void
profile_count (struct profile *profile, uint32_t caller, uint64_t address,
               uint32_t callee, uint64_t calls, enum counting counting)
{
  struct call_site *site
      = profile_add_calls (profile, profile_arc (profile, caller, callee),
                           address, calls, counting);
  if (profile->has_lines && !site->place.file)
    site->place = line_at (names_of (profile, caller), address);
}

void
profile_find_sources (struct profile *profile, enum sources wanted)
{
  for (size_t i = 0; wanted != SOURCES_NONE && i < profile->functions.count;
       i++)
    {
      struct function *function = &profile->functions.items[i];
      const struct profile_object *object
          = &profile->objects.items[function->object];
      bool is_static = object->is_executable && function->is_local
                       && !function->is_nameless;
      if (!object->file || (wanted == SOURCES_OF_STATICS && !is_static))
        continue;
      function->first_line = line_at (object->file, function->address);
      if (!object_declaration (object->file, function->address,
                               &function->declared))
        function->declared = (struct source_place){ 0 };
    }
}
