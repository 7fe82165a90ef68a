#include "gprof-multi/model/naming.h"

#include "gprof-multi/object/demangle.h"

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
  uint32_t index = map_find (&profile->location_index, function, address);
  if (index != NO_INDEX)
    return index;
  struct object *names
      = profile->has_lines ? names_of (profile, function) : NULL;
  const struct inlined_frame *frames = NULL;
  size_t count = names && (profile->has_inlines || !profile->has_inner_lines)
                     ? object_inlined_frames (names, address, &frames)
                     : 0;
  uint32_t object = profile->functions.items[function].object;
  for (size_t i = 0; i <= (profile->has_inlines ? count : 0); i++)
    {
      struct location location = {
        .function
        = i ? profile_inlined (profile, object, address, &frames[i - 1])
            : function,
        .inlined_into = index,
        .address = address,
        .place = i < count ? frames[i].call : line_at (names, address),
      };
      index = (uint32_t)profile->locations.count;
      *VECTOR_ADD (&profile->locations) = location;
    }
  return map_intern (&profile->location_index, function, address, index);
}

struct stack
profile_push (struct profile *profile, struct stack caller, uint32_t function,
              uint64_t address)
{
  if (!profile->has_lines)
    return (struct stack){ profile_node (profile, caller.node, function),
                           NO_INDEX };
  /* The locations of an address lie together, the outermost first.  */
  uint32_t innermost = profile_locate (profile, function, address),
           at = innermost;
  while (profile->locations.items[at].inlined_into != NO_INDEX)
    at--;
  for (; at <= innermost; at++)
    caller = profile_frame (profile, caller, at);
  return caller;
}

static void
count_from (struct profile *profile, uint32_t location, uint32_t callee,
            uint64_t calls, enum counting counting)
{
  const struct location *at = &profile->locations.items[location];
  struct call_site *site = profile_add_calls (
      profile, profile_arc (profile, at->function, callee), at->address, calls,
      counting);
  site->location = location;
  site->place = at->place;
}

void
profile_count (struct profile *profile, uint32_t caller, uint64_t address,
               uint32_t callee, uint64_t calls, enum counting counting)
{
  if (profile->has_lines)
    count_from (profile, profile_locate (profile, caller, address), callee,
                calls, counting);
  else
    profile_add_calls (profile, profile_arc (profile, caller, callee), address,
                       calls, counting);
}

void
profile_count_inlined (struct profile *profile, uint32_t caller,
                       uint64_t address, uint32_t callee, uint64_t calls)
{
  uint32_t at = profile->has_inlines
                    ? profile_locate (profile, caller, address)
                    : NO_INDEX;
  const struct location *all = profile->locations.items;
  while (at != NO_INDEX && all[at].function != callee)
    at = all[at].inlined_into;
  if (at != NO_INDEX && all[at].inlined_into != NO_INDEX)
    count_from (profile, all[at].inlined_into, callee, calls, COUNTED);
  else
    profile_count (profile, caller, address, callee, calls, COUNTED);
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
      if (!object->file || !function->has_code
          || (wanted == SOURCES_OF_STATICS && !is_static))
        continue;
      struct inlined_frame origin;
      if (rust_stem_length (function->symbol)
          && object_origin (object->file, function->address, &origin))
        function->instance = origin.instance;
      function->first_line = line_at (object->file, function->address);
      if (!object_declaration (object->file, function->address,
                               &function->declared))
        function->declared = (struct source_place){ 0 };
    }
}
