#include "gprof-multi/analysis/narrow.h"

#include "gprof-multi/analysis/ranks.h"
#include "gprof-multi/support/path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool
glob_matches (const char *glob, const char *text)
{
  return !strcmp (glob, text) || !fnmatch (glob, text, 0);
}

bool
globs_match (const string_list *globs, const char *text)
{
  for (size_t i = 0; i < globs->count; i++)
    if (glob_matches (globs->items[i], text))
      return true;
  return false;
}

bool
globs_match_id (const string_list *globs, uint32_t id)
{
  char text[sizeof "4294967295"];
  snprintf (text, sizeof text, "%" PRIu32, id);
  for (size_t i = 0; i < globs->count; i++)
    if (isdigit ((unsigned char)globs->items[i][0])
        && glob_matches (globs->items[i], text))
      return true;
  return false;
}

/* A glob is tried on as many components as it has, so that lib* does not match
   all that lies in /lib.  */
static bool
glob_matches_path (const char *glob, const char *path)
{
  size_t parts = 1;
  for (const char *at = glob; *at; at++)
    parts += *at == '/';
  return glob_matches (glob, path_end (path, parts))
         || (parts > 1
             && (glob_matches (glob, path) || same_file (glob, path)));
}

bool
globs_match_path (const string_list *globs, const char *path)
{
  for (size_t i = 0; i < globs->count; i++)
    if (glob_matches_path (globs->items[i], path))
      return true;
  return false;
}

/* A library also goes by its label and by the name it was linked with.  */
static bool
object_is_wanted (const struct profile_object *object,
                  const string_list *globs)
{
  const char *soname = soname_of (object);
  if (globs_match_path (globs, object->path)
      || (soname && globs_match (globs, soname)))
    return true;
  for (size_t i = 0; i < globs->count; i++)
    if (!strcmp (globs->items[i], object->label)
        || (!object->is_pseudo && same_file (globs->items[i], object->path)))
      return true;
  return false;
}

struct narrowing
{
  struct profile *whole;
  struct profile *part;
  const uint32_t *objects; /* Indexes in PART, or NO_INDEX.  */
  uint32_t *functions;     /* Indexes in PART; for the others, its OUTSIDE.  */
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
      /* With recursion, one stack can hold several of the arcs.  */
      const struct function *limit = &it->part->functions.items[callee];
      to->seconds = MIN (to->seconds + from->seconds, limit->total_seconds);
      to->self_seconds
          = MIN (to->self_seconds + from->self_seconds, limit->self_seconds);
    }
  for (size_t i = 0; i < it->whole->sites.count; i++)
    {
      struct call_site site = it->whole->sites.items[i];
      site.arc = arcs[site.arc];
      if (site.arc == NO_INDEX)
        continue;
      if (it->part->arcs.items[site.arc].caller == it->part->outside)
        site.address = 0;
      *VECTOR_ADD (&it->part->sites) = site;
    }
  free (arcs);
}

static void
copy_spots (struct narrowing *it)
{
  for (size_t i = 0; i < it->whole->spots.count; i++)
    {
      struct spot spot = it->whole->spots.items[i];
      spot.function = it->functions[spot.function];
      if (spot.function == it->part->outside)
        continue;
      *VECTOR_ADD (&it->part->spots) = spot;
      it->part->samples += spot.samples;
    }
}

/* A run of frames outside becomes one frame.  NODES gets the new index of
   each node.  */
static void
copy_nodes (struct narrowing *it, uint32_t *nodes)
{
  for (size_t i = 0; i < it->whole->nodes.count; i++)
    {
      const struct stack_node *from = &it->whole->nodes.items[i];
      uint32_t function = it->functions[from->function];
      uint32_t parent
          = from->parent == NO_INDEX ? NO_INDEX : nodes[from->parent];
      bool is_outside = function == it->part->outside;
      if (is_outside && parent != NO_INDEX
          && it->part->nodes.items[parent].function == function)
        nodes[i] = parent;
      else
        nodes[i] = profile_node (it->part, parent, function);
      if (!is_outside)
        {
          it->part->nodes.items[nodes[i]].samples += from->samples;
          it->part->nodes.items[nodes[i]].seconds += from->seconds;
        }
      else
        it->part->nodes.items[nodes[i]].hidden_seconds += from->seconds;
    }
}

/* Threads and processes keep only their time in the objects.  */
static void
copy_stacks (struct narrowing *it)
{
  uint32_t *nodes = xcalloc (it->whole->nodes.count, sizeof *nodes);
  copy_nodes (it, nodes);
  for (size_t i = 0; i < it->part->threads.count; i++)
    {
      struct profile_thread *thread = &it->part->threads.items[i];
      struct profile_process *process
          = &it->part->processes.items[thread->process];
      thread->samples = process->samples = 0;
      thread->seconds = process->seconds = 0;
      thread->blocked_seconds = thread->runnable_seconds = 0;
    }
  for (size_t i = 0; i < it->whole->weights.count; i++)
    {
      struct thread_weight weight = it->whole->weights.items[i];
      weight.node = nodes[weight.node];
      if (it->part->nodes.items[weight.node].function == it->part->outside)
        continue;
      *VECTOR_ADD (&it->part->weights) = weight;
      profile_charge_thread (it->part, &weight);
    }
  free (nodes);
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
  EXCHANGE (objects);
  EXCHANGE (functions);
  EXCHANGE (arcs);
  EXCHANGE (sites);
  EXCHANGE (spots);
  EXCHANGE (nodes);
  EXCHANGE (weights);
  EXCHANGE (function_index);
  EXCHANGE (arc_index);
  EXCHANGE (site_index);
  EXCHANGE (spot_index);
  EXCHANGE (node_index);
}

static void
narrow (struct profile *profile, const uint32_t *objects)
{
  struct profile whole = { 0 };
  exchange_code (profile, &whole);
  struct narrowing it
      = { &whole, profile, objects,
          xcalloc (whole.functions.count, sizeof *it.functions) };
  move_objects (&it);
  move_functions (&it);
  copy_arcs (&it);
  copy_spots (&it);
  copy_stacks (&it);
  if (profile->ranks)
    ranks_narrow (profile->ranks, it.functions, profile->outside);
  profile->is_narrowed = true;
  free (it.functions);
  profile_free (&whole);
}

void
profile_narrow (struct profile *profile, const string_list *globs)
{
  uint32_t *objects = xcalloc (profile->objects.count, sizeof *objects);
  uint32_t wanted = 0;
  for (size_t i = 0; i < profile->objects.count; i++)
    objects[i] = object_is_wanted (&profile->objects.items[i], globs)
                     ? wanted++
                     : NO_INDEX;
  if (wanted < profile->objects.count)
    narrow (profile, objects);
  free (objects);
}

bool
profile_is_narrowed_away (const struct profile *profile)
{
  return profile->objects.count == (profile->is_narrowed ? 1 : 0);
}
