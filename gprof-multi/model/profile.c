#include "gprof-multi/model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

uint32_t
profile_add_object (struct profile *profile, const char *path,
                    struct object *file)
{
  struct profile_object *object = VECTOR_ADD (&profile->objects);
  object->path = xstrdup (path);
  if (file)
    {
      const struct object_facts *facts = object_facts (file);
      object->file = file;
      object->is_found = true;
      object->soname = facts->soname;
      object->modified_ns = facts->modified_ns;
      object->file_path = facts->code_end ? facts->path : NULL;
    }
  return (uint32_t)profile->objects.count - 1;
}

/* A function of the source is known by its name and by where it is declared.
   Return the first one that was met with those, which may be FRESH.  */
static uint32_t
intern_origin (struct profile *profile, uint32_t object,
               const struct inlined_frame *origin, uint32_t fresh)
{
  const char *file = origin->declared.file;
  return map_intern (&profile->origin_index,
                     hash_string (origin->name)
                         + 3 * (file ? hash_string (file) : 0),
                     (uint64_t)object << 32 | origin->declared.line, fresh);
}

/* The index for the new function CODE: that of its inlined copies if those
   were met before it, and else a fresh one.  A clone such as f.part.0 is only
   some of its function, and stays apart.  */
static uint32_t
join_inlined_copies (struct profile *profile, uint32_t object,
                     const struct code_function *code)
{
  uint32_t fresh = (uint32_t)profile->functions.count;
  struct object *file = profile->objects.items[object].file;
  struct inlined_frame origin;
  if (!file || !code->name || strstr (code->name, ".part.")
      || !object_origin (file, code->start, &origin))
    return fresh;
  uint32_t first = intern_origin (profile, object, &origin, fresh);
  return first == fresh || profile->functions.items[first].has_code ? fresh
                                                                    : first;
}

uint32_t
profile_code (struct profile *profile, uint32_t object,
              const struct code_function *code)
{
  uint32_t index = (uint32_t)profile->functions.count;
  if (profile->has_inlines
      && map_find (&profile->function_index, object, code->start) == NO_INDEX)
    index = join_inlined_copies (profile, object, code);
  index = map_intern (&profile->function_index, object, code->start, index);
  if (index == profile->functions.count)
    VECTOR_ADD (&profile->functions)->object = object;
  else if (profile->functions.items[index].has_code)
    return index;

  struct function *function = &profile->functions.items[index];
  free (function->symbol);
  function->symbol = code->name ? xstrdup (code->name)
                                : xasprintf ("0x%" PRIx64, code->start);
  function->address = code->start;
  function->merged_with = code->merged_with;
  function->has_code = true;
  function->is_nameless = !code->name;
  function->is_local = code->is_local;
  return index;
}

uint32_t
profile_inlined (struct profile *profile, uint32_t object, uint64_t address,
                 const struct inlined_frame *frame)
{
  uint32_t fresh = (uint32_t)profile->functions.count;
  uint32_t index = intern_origin (profile, object, frame, fresh);
  if (index == fresh)
    *VECTOR_ADD (&profile->functions) = (struct function){
      .object = object,
      .address = address,
      .symbol = xstrdup (frame->name),
      .instance = frame->instance,
      .declared = frame->declared,
      .first_line = frame->declared,
    };
  profile->functions.items[index].is_inlined = true;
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
  uint32_t function = profile_code (
      profile, object, &(struct code_function){ .name = names[row] });
  struct function *added = &profile->functions.items[function];
  added->name = xstrdup (names[row]);
  added->label = xstrdup (names[row]);
  added->short_name = xstrdup (names[row]);
  added->short_label = xstrdup (names[row]);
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
    *VECTOR_ADD (&profile->sites) = (struct call_site){ .arc = arc,
                                                        .location = NO_INDEX,
                                                        .address = address };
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
profile_add_time (struct profile *profile, uint32_t location,
                  enum time_state state, uint64_t samples, double seconds)
{
  struct location *at = &profile->locations.items[location];
  at->samples += samples;
  at->seconds += seconds;

  struct function *owner = &profile->functions.items[at->function];
  owner->self_seconds += seconds;
  profile->objects.items[owner->object].self_seconds += seconds;
  profile->samples += samples;
  profile->seconds += seconds;
  if (is_in_kernel (state))
    {
      owner->kernel_seconds += seconds;
      profile->objects.items[owner->object].kernel_seconds += seconds;
      profile->kernel_seconds += seconds;
    }
}

void
profile_charge_thread (struct profile *profile,
                       const struct thread_weight *weight)
{
  struct profile_thread *thread = &profile->threads.items[weight->thread];
  struct profile_process *process = &profile->processes.items[thread->process];
  thread->samples += weight->samples;
  thread->seconds += weight->seconds;
  process->samples += weight->samples;
  process->seconds += weight->seconds;
  if (weight->state == STATE_BLOCKED)
    thread->blocked_seconds += weight->seconds;
  else if (weight->state == STATE_RUNNABLE)
    thread->runnable_seconds += weight->seconds;
  else if (is_in_kernel (weight->state))
    {
      thread->kernel_seconds += weight->seconds;
      process->kernel_seconds += weight->seconds;
    }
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
      free (object->real_path);
      if (object->file && !object->is_borrowed)
        object_close (object->file);
    }
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      struct function *function = &profile->functions.items[i];
      free (function->symbol);
      free (function->name);
      free (function->label);
      free (function->short_name);
      free (function->short_label);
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
      free (process->program);
      free (process->command);
      free (process->title);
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
  free (profile->timeline.events.items);
  map_free (&profile->origin_index);
  map_free (&profile->function_index);
  map_free (&profile->arc_index);
  map_free (&profile->site_index);
  map_free (&profile->location_index);
  map_free (&profile->frame_index);
  map_free (&profile->node_index);
  *profile = (struct profile){ 0 };
}
