#include "gprof-multi/analysis/narrow.h"

#include "gprof-multi/analysis/stacks.h"
#include "gprof-multi/model/globs.h"
#include "gprof-multi/model/naming.h"

#include <stdlib.h>

struct narrowing
{
  struct profile *whole;
  struct profile *part;
  const uint32_t *objects; /* Indexes in PART, or NO_INDEX.  */
  uint32_t *functions;     /* Indexes in PART; for the others, its OUTSIDE.  */
  uint32_t *locations;     /* Likewise, with one location for all others.  */
  struct stack *nodes;     /* What has become of each stack.  */
  struct stack *frames;
};

static void
move_objects (struct narrowing *it)
{
  for (size_t i = 0; i < it->whole->objects.count; i++)
    if (it->objects[i] != NO_INDEX)
      {
        *VECTOR_ADD (&it->part->objects) = it->whole->objects.items[i];
        it->whole->objects.items[i] = (struct profile_object){ 0 };
      }
}

static void
move_functions (struct narrowing *it)
{
  for (size_t i = 0; i < it->whole->functions.count; i++)
    {
      struct function *function = &it->whole->functions.items[i];
      function->object = it->objects[function->object];
      it->functions[i] = NO_INDEX;
      if (function->object == NO_INDEX)
        continue;
      it->functions[i] = (uint32_t)it->part->functions.count;
      it->part->seconds += function->self_seconds;
      it->part->kernel_seconds += function->kernel_seconds;
      *VECTOR_ADD (&it->part->functions) = *function;
      *function = (struct function){ 0 };
    }
  it->part->outside = profile_add_pseudo (it->part, ROW_OUTSIDE);
  for (size_t i = 0; i < it->whole->functions.count; i++)
    if (it->functions[i] == NO_INDEX)
      it->functions[i] = it->part->outside;
}

static void
copy_arcs (struct narrowing *it)
{
  uint32_t *arcs = xcalloc (it->whole->arcs.count, sizeof *arcs);
  for (size_t i = 0; i < it->whole->arcs.count; i++)
    {
      const struct arc *from = &it->whole->arcs.items[i];
      uint32_t callee = it->functions[from->callee];
      arcs[i] = NO_INDEX;
      if (callee == it->part->outside)
        continue;
      arcs[i] = profile_arc (it->part, it->functions[from->caller], callee);
      struct arc *to = &it->part->arcs.items[arcs[i]];
      to->counted |= from->counted;
      to->calls += from->calls;
      /* Estimates add up.  Stacks are measured again, since one of them can
         hold several of the arcs that become one.  */
      if (it->part->is_classic)
        {
          to->seconds += from->seconds;
          to->self_seconds += from->self_seconds;
        }
    }
  for (size_t i = 0; i < it->whole->sites.count; i++)
    {
      struct call_site site = it->whole->sites.items[i];
      site.arc = arcs[site.arc];
      if (site.arc == NO_INDEX)
        continue;
      if (it->part->arcs.items[site.arc].caller == it->part->outside)
        site = (struct call_site){ .arc = site.arc,
                                   .location = site.location,
                                   .calls = site.calls };
      if (site.location != NO_INDEX)
        site.location = it->locations[site.location];
      *VECTOR_ADD (&it->part->sites) = site;
    }
  free (arcs);
}

static void
copy_locations (struct narrowing *it)
{
  uint32_t outside = profile_locate (it->part, it->part->outside, 0);
  for (size_t i = 0; i < it->whole->locations.count; i++)
    {
      struct location location = it->whole->locations.items[i];
      location.function = it->functions[location.function];
      it->locations[i] = outside;
      if (location.function == it->part->outside)
        continue;
      if (location.inlined_into != NO_INDEX)
        location.inlined_into = it->locations[location.inlined_into];
      it->locations[i] = (uint32_t)it->part->locations.count;
      *VECTOR_ADD (&it->part->locations) = location;
      it->part->samples += location.samples;
    }
}

/* A run of frames outside becomes one frame.  Return a new array with the
   stack that each node of FROM, one of the two trees, has become.  */
static struct stack *
copy_tree (struct narrowing *it, const stack_tree *from)
{
  struct profile *part = it->part;
  bool has_locations = from == &it->whole->frames;
  struct stack *stacks = xcalloc (from->count, sizeof *stacks);
  for (size_t i = 0; i < from->count; i++)
    {
      const struct stack_node *node = &from->items[i];
      uint32_t function = it->functions[node->function];
      struct stack stack
          = node->parent == NO_INDEX ? EMPTY_STACK : stacks[node->parent];
      bool is_hidden = function == part->outside;
      bool joins_caller
          = is_hidden && stack.node != NO_INDEX
            && part->nodes.items[stack.node].function == function;
      if (!joins_caller && has_locations)
        stack = profile_frame (part, stack, it->locations[node->location]);
      else if (!joins_caller)
        stack.node = profile_node (part, stack.node, function);
      struct stack_node *to = has_locations ? &part->frames.items[stack.frame]
                                            : &part->nodes.items[stack.node];
      *(is_hidden ? &to->hidden_seconds : &to->seconds) += node->seconds;
      stacks[i] = stack;
    }
  return stacks;
}

static struct stack
new_stack (const struct narrowing *it, struct stack old)
{
  return old.frame == NO_INDEX ? it->nodes[old.node] : it->frames[old.frame];
}

/* WEIGHTS has the new index of each weight, or NO_INDEX.  */
static void
keep_events (struct timeline *timeline, const uint32_t *weights)
{
  size_t kept = 0;
  for (size_t i = 0; i < timeline->events.count; i++)
    {
      struct event event = timeline->events.items[i];
      event.weight = weights[event.weight];
      if (event.weight != NO_INDEX)
        timeline->events.items[kept++] = event;
    }
  timeline->events.count = kept;
}

/* Threads and processes keep only their time in the objects.  */
static void
copy_weights (struct narrowing *it)
{
  for (size_t i = 0; i < it->part->threads.count; i++)
    {
      struct profile_thread *thread = &it->part->threads.items[i];
      struct profile_process *process
          = &it->part->processes.items[thread->process];
      thread->samples = process->samples = 0;
      thread->seconds = process->seconds = 0;
      thread->kernel_seconds = process->kernel_seconds = 0;
      thread->blocked_seconds = thread->runnable_seconds = 0;
    }
  uint32_t *weights = xcalloc (it->whole->weights.count, sizeof *weights);
  for (size_t i = 0; i < it->whole->weights.count; i++)
    {
      struct thread_weight weight = it->whole->weights.items[i];
      weights[i] = NO_INDEX;
      weight.stack = new_stack (it, weight.stack);
      if (it->part->nodes.items[weight.stack.node].function
          == it->part->outside)
        continue;
      weights[i] = (uint32_t)it->part->weights.count;
      *VECTOR_ADD (&it->part->weights) = weight;
      profile_charge_thread (it->part, &weight);
    }
  keep_events (&it->part->timeline, weights);
  free (weights);
}

/* Exchange what the code and its figures are made of; all else stays.  */
static void
exchange_code (struct profile *one, struct profile *other)
{
#define EXCHANGE(member)                                                      \
  do                                                                          \
    {                                                                         \
      __typeof__ (one->member) held = one->member;                            \
      one->member = other->member;                                            \
      other->member = held;                                                   \
    }                                                                         \
  while (0)
  EXCHANGE (samples);
  EXCHANGE (seconds);
  EXCHANGE (kernel_seconds);
  EXCHANGE (origin_index);
  EXCHANGE (objects);
  EXCHANGE (functions);
  EXCHANGE (arcs);
  EXCHANGE (sites);
  EXCHANGE (locations);
  EXCHANGE (frames);
  EXCHANGE (nodes);
  EXCHANGE (weights);
  EXCHANGE (function_index);
  EXCHANGE (arc_index);
  EXCHANGE (site_index);
  EXCHANGE (location_index);
  EXCHANGE (frame_index);
  EXCHANGE (node_index);
}

static void
narrow (struct profile *profile, struct ranks *ranks, const uint32_t *objects)
{
  struct profile whole = { 0 };
  exchange_code (profile, &whole);
  struct narrowing it = {
    .whole = &whole,
    .part = profile,
    .objects = objects,
    .functions = xcalloc (whole.functions.count, sizeof *it.functions),
    .locations = xcalloc (whole.locations.count, sizeof *it.locations),
  };
  move_objects (&it);
  move_functions (&it);
  copy_locations (&it);
  copy_arcs (&it);
  it.nodes = copy_tree (&it, &whole.nodes);
  it.frames = copy_tree (&it, &whole.frames);
  copy_weights (&it);
  if (ranks)
    ranks_narrow (ranks, it.functions, profile->outside);
  profile->is_narrowed = true;
  if (!profile->is_classic)
    measure_stacks (profile);
  free (it.functions);
  free (it.locations);
  free (it.nodes);
  free (it.frames);
  profile_free (&whole);
}

static bool
is_wanted (const struct profile_object *object, const string_list *globs)
{
  for (size_t i = 0; i < globs->count; i++)
    if (glob_matches_object (globs->items[i], object))
      return true;
  return false;
}

void
profile_narrow (struct profile *profile, struct ranks *ranks,
                const string_list *globs)
{
  uint32_t *objects = xcalloc (profile->objects.count, sizeof *objects);
  uint32_t wanted = 0;
  for (size_t i = 0; i < profile->objects.count; i++)
    objects[i]
        = is_wanted (&profile->objects.items[i], globs) ? wanted++ : NO_INDEX;
  if (wanted < profile->objects.count)
    narrow (profile, ranks, objects);
  free (objects);
}

bool
profile_is_narrowed_away (const struct profile *profile)
{
  return profile->objects.count == (profile->is_narrowed ? 1 : 0);
}
