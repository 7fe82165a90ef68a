#include "gprof-multi/report/html/changes.h"

#include "gprof-multi/report/html/rows.h"
#include "gprof-multi/report/html/stacks.h"

#include <stdlib.h>

/* The page's numbers.  */
struct numbering
{
  const struct matching *matching;
  uint32_t *objects[SIDES];
  uint32_t *functions[SIDES]; /* Of the row that has each one's figures.  */
  uint32_t *unnamed; /* By the page's object: its row <unnamed>, or 0.  */
  uint32_t function_count;
};

static void
put_old_objects (struct json *json, struct numbering *numbering)
{
  const struct matching *matching = numbering->matching;
  uint32_t count = (uint32_t)matching->profiles[NEW]->objects.count;
  for (uint32_t i = 0; i < count; i++)
    numbering->objects[NEW][i] = i;
  json_open (json, "objects", '[');
  for (size_t i = 0; i < matching->profiles[OLD]->objects.count; i++)
    {
      uint32_t partner = matching->objects[OLD][i];
      numbering->objects[OLD][i] = partner == NO_INDEX ? count++ : partner;
      struct profile_object gone = matching->profiles[OLD]->objects.items[i];
      gone.self_seconds = gone.total_seconds = 0;
      if (partner == NO_INDEX)
        put_page_object (json, &gone);
    }
  json_close (json, ']');
  numbering->unnamed = xcalloc (count, sizeof *numbering->unnamed);
}

/* The number of SIDE's function INDEX.  Its row is written if it is new.  */
static uint32_t
number_function (struct json *json, struct numbering *numbering,
                 enum side side, uint32_t index)
{
  const struct matching *matching = numbering->matching;
  const struct profile *profile = matching->profiles[side];
  struct function row = profile->functions.items[index];
  const struct profile_object *object = &profile->objects.items[row.object];
  uint32_t owner = numbering->objects[side][row.object];
  if (can_be_matched (matching, side, index))
    {
      uint32_t own = side == NEW ? index : matching->functions[OLD][index];
      if (own != NO_INDEX)
        return own;
      row.counting = NOT_COUNTED;
      row.self_seconds = row.total_seconds = 0;
      put_page_function (json, &row, object, owner);
      return numbering->function_count++;
    }
  if (!numbering->unnamed[owner])
    {
      char *label = xasprintf ("<unnamed>@%s", object->label);
      row = (struct function){ .label = label, .short_label = label };
      put_page_function (json, &row, object, owner);
      free (label);
      numbering->unnamed[owner] = ++numbering->function_count;
    }
  return numbering->unnamed[owner] - 1;
}

static void
put_added_functions (struct json *json, struct numbering *numbering)
{
  const struct profile *const *profiles = numbering->matching->profiles;
  json_open (json, "functions", '[');
  for (enum side side = OLD; side < SIDES; side++)
    for (uint32_t i = 0; i < profiles[side]->functions.count; i++)
      numbering->functions[side][i]
          = number_function (json, numbering, side, i);
  json_close (json, ']');
  json_open (json, "unnamed", '[');
  for (uint32_t i = 0; i < profiles[NEW]->functions.count; i++)
    if (numbering->functions[NEW][i] != i)
      {
        json_open (json, NULL, '[');
        json_count (json, NULL, i);
        json_count (json, NULL, numbering->functions[NEW][i]);
        json_close (json, ']');
      }
  json_close (json, ']');
}

/* A change has the very string that is its object's path.  */
static uint32_t
object_of (const struct numbering *numbering, const struct change *change)
{
  for (enum side side = OLD; side < SIDES; side++)
    {
      const struct profile *profile = numbering->matching->profiles[side];
      for (size_t i = 0; i < profile->objects.count; i++)
        if (profile->objects.items[i].path == change->object)
          return numbering->objects[side][i];
    }
  return 0;
}

static uint32_t
function_of (const struct numbering *numbering, const struct change *change)
{
  for (enum side side = OLD; side < SIDES; side++)
    if (change->function[side] != NO_INDEX)
      return numbering->functions[side][change->function[side]];
  return numbering->unnamed[object_of (numbering, change)] - 1;
}

static void
put_side (struct json *json, const char *key, const struct figures *side)
{
  json_open (json, key, '{');
  json_bool (json, "isPresent", side->present);
  put_calls (json, "calls", side->counting != NOT_COUNTED, side->calls);
  json_bool (json, "isAtSymbol", side->counting == COUNTED_AT_SYMBOL);
  json_number (json, "self", side->self_seconds);
  json_number (json, "total", side->total_seconds);
  json_close (json, '}');
}

static void
put_change (struct json *json, const char *key, const struct change *change,
            uint32_t number)
{
  json_open (json, key, '{');
  json_count (json, "index", number);
  put_side (json, "before", &change->side[OLD]);
  put_side (json, "after", &change->side[NEW]);
  json_bool (json, "callsCompare", calls_compare (change));
  json_close (json, '}');
}

static void
put_changed (struct json *json, const struct diff *diff,
             const struct numbering *numbering)
{
  put_change (json, "whole", &diff->whole, 0);
  json_open (json, "objectChanges", '[');
  for (size_t i = 0; i < diff->objects.count; i++)
    if (has_changed (&diff->objects.items[i]))
      put_change (json, NULL, &diff->objects.items[i],
                  object_of (numbering, &diff->objects.items[i]));
  json_close (json, ']');
  json_open (json, "functionChanges", '[');
  for (size_t i = 0; i < diff->functions.count; i++)
    if (has_changed (&diff->functions.items[i]))
      put_change (json, NULL, &diff->functions.items[i],
                  function_of (numbering, &diff->functions.items[i]));
  json_close (json, ']');
  json_open (json, "countedAlike", '[');
  for (size_t i = 0; i < diff->functions.count; i++)
    if (calls_compare (&diff->functions.items[i]))
      json_count (json, NULL,
                  function_of (numbering, &diff->functions.items[i]));
  json_close (json, ']');
}

void
put_changes (struct json *json, const struct diff *diff)
{
  const struct profile *const *profiles = diff->matching.profiles;
  struct numbering numbering
      = { &diff->matching,
          .function_count = (uint32_t)profiles[NEW]->functions.count };
  for (enum side side = OLD; side < SIDES; side++)
    {
      numbering.objects[side]
          = xcalloc (profiles[side]->objects.count, sizeof (uint32_t));
      numbering.functions[side]
          = xcalloc (profiles[side]->functions.count, sizeof (uint32_t));
    }
  json_open (json, "diff", '{');
  put_page_run (json, profiles[OLD]);
  put_old_objects (json, &numbering);
  put_added_functions (json, &numbering);
  put_page_arcs (json, profiles[OLD], numbering.functions[OLD]);
  put_stacks (json, profiles[OLD], numbering.functions[OLD], NULL);
  put_changed (json, diff, &numbering);
  json_close (json, '}');
  for (enum side side = OLD; side < SIDES; side++)
    {
      free (numbering.objects[side]);
      free (numbering.functions[side]);
    }
  free (numbering.unnamed);
}
