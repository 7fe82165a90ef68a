#include "gprof-multi/model/profile.h"

#include <inttypes.h>
#include <stdlib.h>

uint32_t
profile_add_object (struct profile *profile, const char *path,
                    struct object *file)
{
  *VECTOR_ADD (&profile->objects)
      = (struct profile_object){ .path = xstrdup (path),
                                 .file = file,
                                 .soname
                                 = file ? object_facts (file)->soname : NULL,
                                 .is_found = file };
  return (uint32_t)profile->objects.count - 1;
}

uint32_t
profile_function (struct profile *profile, uint32_t object, uint64_t address,
                  const char *symbol)
{
  uint32_t fresh = (uint32_t)profile->functions.count;
  uint32_t index
      = map_intern (&profile->function_index, object, address, fresh);
  if (index == fresh)
    *VECTOR_ADD (&profile->functions) = (struct function){
      .object = object,
      .address = address,
      .symbol = symbol ? xstrdup (symbol) : xasprintf ("0x%" PRIx64, address),
      .is_nameless = !symbol,
    };
  return index;
}

uint32_t
profile_code (struct profile *profile, uint32_t object,
              const struct code_function *code)
{
  uint32_t index = profile_function (profile, object, code->start, code->name);
  profile->functions.items[index].is_local = code->is_local;
  return index;
}

uint32_t
profile_add_pseudo (struct profile *profile, enum pseudo_row row)
{
  static const char *const names[PSEUDO_ROWS] = {
    [ROW_UNKNOWN] = "<unknown>",     [ROW_PROFILER] = "<profiler>",
    [ROW_UNSAMPLED] = "<unsampled>", [ROW_CUT] = "<cut>",
    [ROW_OUTSIDE] = "<outside>",
  };
  uint32_t object = profile_add_object (profile, names[row], NULL);
  profile->objects.items[object].is_pseudo = true;
  profile->objects.items[object].label = xstrdup (names[row]);
  uint32_t function = profile_function (profile, object, 0, names[row]);
  profile->functions.items[function].name = xstrdup (names[row]);
  profile->functions.items[function].label = xstrdup (names[row]);
  return function;
}

uint32_t
profile_arc (struct profile *profile, uint32_t caller, uint32_t callee)
{
  uint32_t fresh = (uint32_t)profile->arcs.count;
  uint32_t index = map_intern (&profile->arc_index, caller, callee, fresh);
  if (index == fresh)
    *VECTOR_ADD (&profile->arcs)
        = (struct arc){ .caller = caller, .callee = callee };
  return index;
}

uint32_t
profile_node (struct profile *profile, uint32_t parent, uint32_t function)
{
  uint32_t fresh = (uint32_t)profile->nodes.count;
  uint32_t index = map_intern (&profile->node_index, parent, function, fresh);
  if (index == fresh)
    *VECTOR_ADD (&profile->nodes)
        = (struct stack_node){ .parent = parent, .function = function };
  return index;
}

struct stack
profile_frame (struct profile *profile, struct stack caller, uint32_t location)
{
  uint32_t fresh = (uint32_t)profile->frames.count;
  uint32_t frame
      = map_intern (&profile->frame_index, caller.frame, location, fresh);
  if (frame == fresh)
    {
      uint32_t function = profile->locations.items[location].function;
      *VECTOR_ADD (&profile->frames) = (struct stack_node){
        .parent = caller.frame,
        .function = function,
        .location = location,
        .node = profile_node (profile, caller.node, function),
      };
    }
  return (struct stack){ profile->frames.items[frame].node, frame };
}

/* Most arcs have one site, which therefore needs no place in the index.  */
static struct call_site *
site_at (struct profile *profile, uint32_t arc, uint64_t address)
{
  uint32_t fresh = (uint32_t)profile->sites.count;
  struct arc *owner = &profile->arcs.items[arc];
  uint32_t site = owner->counted ? owner->first_site : fresh;
  owner->first_site = site;
  if (site != fresh && profile->sites.items[site].address != address)
    site = map_intern (&profile->site_index, arc, address, fresh);
  if (site == fresh)
    *VECTOR_ADD (&profile->sites)
        = (struct call_site){ .arc = arc, .address = address };
  return &profile->sites.items[site];
}

struct call_site *
profile_add_calls (struct profile *profile, uint32_t arc, uint64_t address,
                   uint64_t calls, enum counting counting)
{
  struct call_site *site = site_at (profile, arc, address);
  site->calls += calls;
  profile->arcs.items[arc].calls += calls;
  profile->arcs.items[arc].counted = true;

  struct function *callee
      = &profile->functions.items[profile->arcs.items[arc].callee];
  callee->calls += calls;
  if (callee->counting != COUNTED_AT_SYMBOL)
    callee->counting = counting;
  return site;
}

void
profile_add_time (struct profile *profile, uint32_t location, uint64_t samples,
                  double seconds)
{
  struct location *at = &profile->locations.items[location];
  at->samples += samples;
  at->seconds += seconds;

  struct function *owner = &profile->functions.items[at->function];
  owner->self_seconds += seconds;
  profile->objects.items[owner->object].self_seconds += seconds;
  profile->samples += samples;
  profile->seconds += seconds;
}

void
profile_charge_thread (struct profile *profile,
                       const struct thread_weight *weight)
{
  struct profile_thread *thread = &profile->threads.items[weight->thread];
  thread->samples += weight->samples;
  thread->seconds += weight->seconds;
  thread->blocked_seconds += weight->blocked_seconds;
  thread->runnable_seconds += weight->runnable_seconds;
  profile->processes.items[thread->process].samples += weight->samples;
  profile->processes.items[thread->process].seconds += weight->seconds;
}

const char *
clock_name (enum gmon_clock clock)
{
  return clock == GMON_CLOCK_WALL ? "wall" : "cpu";
}

static void
free_code (struct profile *profile)
{
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      struct profile_object *object = &profile->objects.items[i];
      free (object->path);
      free (object->label);
      if (object->file)
        object_close (object->file);
    }
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      struct function *function = &profile->functions.items[i];
      free (function->symbol);
      free (function->name);
      free (function->label);
    }
  free (profile->objects.items);
  free (profile->functions.items);
}

static void
free_processes (struct profile *profile)
{
  for (size_t i = 0; i < profile->processes.count; i++)
    {
      struct profile_process *process = &profile->processes.items[i];
      free (process->file);
      free (process->host);
      free (process->command);
    }
  for (size_t i = 0; i < profile->threads.count; i++)
    free (profile->threads.items[i].name);
  free (profile->processes.items);
  free (profile->threads.items);
}

void
profile_free (struct profile *profile)
{
  free_code (profile);
  free_processes (profile);
  string_list_free (&profile->quality.notes);
  free (profile->arcs.items);
  free (profile->sites.items);
  free (profile->locations.items);
  free (profile->frames.items);
  free (profile->nodes.items);
  free (profile->weights.items);
  map_free (&profile->function_index);
  map_free (&profile->arc_index);
  map_free (&profile->site_index);
  map_free (&profile->location_index);
  map_free (&profile->frame_index);
  map_free (&profile->node_index);
  *profile = (struct profile){ 0 };
}
