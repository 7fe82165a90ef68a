#include "gprof-multi/analysis/stacks.h"

#include "gprof-multi/analysis/tree.h"

#include <stdlib.h>
#include <sys/param.h>

/* Sums taken in different orders differ in their last bits, so the functions
   here see to it that no total comes out below its self time.  */

static void
measure_functions (struct profile *profile, const uint32_t *functions)
{
  double *totals
      = seconds_by_key (&profile->nodes, functions, profile->functions.count);
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      struct function *it = &profile->functions.items[i];
      it->total_seconds
          = is_outside (profile, i) ? 0 : MAX (totals[i], it->self_seconds);
    }
  free (totals);
}

static void
measure_objects (struct profile *profile, const uint32_t *functions)
{
  uint32_t *objects = xcalloc (profile->nodes.count, sizeof *objects);
  for (size_t i = 0; i < profile->nodes.count; i++)
    objects[i] = is_outside (profile, functions[i])
                     ? NO_INDEX
                     : profile->functions.items[functions[i]].object;
  double *totals
      = seconds_by_key (&profile->nodes, objects, profile->objects.count);
  for (size_t i = 0; i < profile->objects.count; i++)
    profile->objects.items[i].total_seconds = totals[i];
  free (totals);
  free (objects);
}

static void
measure_arcs (struct profile *profile, const uint32_t *functions)
{
  const stack_tree *tree = &profile->nodes;
  uint32_t *arcs = xcalloc (tree->count, sizeof *arcs);
  for (size_t i = 0; i < tree->count; i++)
    {
      uint32_t parent = tree->items[i].parent;
      arcs[i] = parent == NO_INDEX || is_outside (profile, functions[i])
                    ? NO_INDEX
                    : profile_arc (profile, functions[parent], functions[i]);
    }
  double *seconds = outermost_seconds (tree, arcs, profile->arcs.count);
  double *self
      = self_seconds_under (tree, functions, profile->functions.count);
  for (size_t i = 0; i < tree->count; i++)
    if (seconds[i] > 0)
      {
        profile->arcs.items[arcs[i]].seconds += seconds[i];
        profile->arcs.items[arcs[i]].self_seconds += MIN (self[i], seconds[i]);
      }
  free (self);
  free (seconds);
  free (arcs);
}

void
measure_stacks (struct profile *profile)
{
  uint32_t *functions = function_keys (&profile->nodes);
  measure_functions (profile, functions);
  measure_objects (profile, functions);
  measure_arcs (profile, functions);
  free (functions);
}
