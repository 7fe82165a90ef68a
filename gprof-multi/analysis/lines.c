#include "gprof-multi/analysis/lines.h"

#include "gprof-multi/analysis/tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Each unit of DWARF has a copy of its own of a file's name.  */
static uint64_t
file_key (struct source_place place)
{
  return place.file ? hash_string (place.file) : 0;
}

static int
compare_places (struct source_place a, struct source_place b)
{
  int order = strcmp (a.file ? a.file : "", b.file ? b.file : "");
  return order ? order : COMPARE (a.line, b.line);
}

static int
by_address (const void *left, const void *right)
{
  const struct line_row *a = left, *b = right;
  return a->object != b->object ? COMPARE (a->object, b->object)
                                : COMPARE (a->address, b->address);
}

static int
by_place (const void *left, const void *right)
{
  const struct line_row *a = left, *b = right;
  int order = compare_places (a->place, b->place);
  return order ? order : by_address (a, b);
}

/* ROW_OF has the row of each location, or NO_INDEX.  */
static void
measure_rows (const struct profile *profile, const uint32_t *row_of,
              line_rows *rows)
{
  for (size_t i = 0; i < profile->locations.count; i++)
    if (row_of[i] != NO_INDEX)
      rows->items[row_of[i]].self_seconds
          += profile->locations.items[i].seconds;
  for (size_t i = 0; i < profile->sites.count; i++)
    {
      const struct call_site *site = &profile->sites.items[i];
      if (row_of[site->location] == NO_INDEX)
        continue;
      rows->items[row_of[site->location]].counted = true;
      rows->items[row_of[site->location]].calls += site->calls;
    }
  uint32_t *keys = xcalloc (profile->frames.count, sizeof *keys);
  for (size_t i = 0; i < profile->frames.count; i++)
    keys[i] = row_of[profile->frames.items[i].location];
  double *totals = seconds_by_key (&profile->frames, keys, rows->count);
  for (size_t i = 0; i < rows->count; i++)
    rows->items[i].total_seconds
        = MAX (totals[i], rows->items[i].self_seconds);
  free (totals);
  free (keys);
}

static line_rows
rows_of (const struct profile *profile, const bool *chosen, bool are_lines)
{
  line_rows rows = { 0 };
  struct map index = { 0 };
  uint32_t *row_of = xcalloc (profile->locations.count, sizeof *row_of);
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      uint32_t object = profile->functions.items[at->function].object;
      uint32_t fresh = (uint32_t)rows.count;
      if (!are_lines && at->inlined_into != NO_INDEX
          && row_of[at->inlined_into] != NO_INDEX)
        row_of[i] = row_of[at->inlined_into];
      else if (!chosen[at->function])
        row_of[i] = NO_INDEX;
      else if (are_lines)
        row_of[i] = map_intern (&index, file_key (at->place),
                                at->place.file ? at->place.line : at->function,
                                fresh);
      else
        row_of[i] = map_intern (&index, object, at->address, fresh);
      if (row_of[i] == NO_INDEX)
        continue;
      if (row_of[i] >= fresh)
        *VECTOR_ADD (&rows) = (struct line_row){ .function = at->function,
                                                 .object = object,
                                                 .address = at->address };
      struct line_row *row = &rows.items[row_of[i]];
      row->place = at->place; /* The innermost comes last.  */
      if (row->object == object)
        row->address = MIN (row->address, at->address);
    }
  if (rows.count)
    {
      measure_rows (profile, row_of, &rows);
      qsort (rows.items, rows.count, sizeof *rows.items,
             are_lines ? by_place : by_address);
    }
  map_free (&index);
  free (row_of);
  return rows;
}

line_rows
function_lines (const struct profile *profile, const bool *chosen)
{
  return rows_of (profile, chosen, true);
}

line_rows
function_instructions (const struct profile *profile, const bool *chosen)
{
  return rows_of (profile, chosen, false);
}

static uint32_t
arc_line_for (arc_line_list *list, struct map *index, uint32_t arc,
              const struct location *call)
{
  uint32_t fresh = (uint32_t)list->count;
  uint32_t at = map_intern (index, file_key (call->place),
                            (uint64_t)arc << 32 | call->place.line, fresh);
  if (at >= fresh)
    *VECTOR_ADD (list) = (struct arc_line){ .arc = arc,
                                            .address = call->address,
                                            .place = call->place };
  list->items[at].address = MIN (list->items[at].address, call->address);
  return at;
}

/* KEYS has the item of LIST that leads to each frame, or NO_INDEX.  */
static void
measure_arc_lines (const struct profile *profile, const uint32_t *keys,
                   arc_line_list *list)
{
  const stack_tree *frames = &profile->frames;
  uint32_t *functions = function_keys (frames);
  double *seconds = outermost_seconds (frames, keys, list->count);
  double *entry
      = outermost_seconds (frames, functions, profile->functions.count);
  double *self
      = self_seconds_under (frames, functions, profile->functions.count);
  for (size_t i = 0; i < frames->count; i++)
    if (seconds[i] > 0)
      {
        struct arc_line *line = &list->items[keys[i]];
        line->seconds += seconds[i];
        line->entry_seconds += entry[i];
        line->self_seconds += MIN (self[i], seconds[i]);
      }
  free (self);
  free (entry);
  free (seconds);
  free (functions);
}

static int
by_arc (const void *left, const void *right)
{
  const struct arc_line *a = left, *b = right;
  return a->arc != b->arc ? COMPARE (a->arc, b->arc)
                          : compare_places (a->place, b->place);
}

arc_line_list
arc_lines (const struct profile *profile)
{
  arc_line_list list = { 0 };
  struct map index = { 0 };
  const struct location *locations = profile->locations.items;
  for (size_t i = 0; i < profile->sites.count; i++)
    {
      const struct call_site *site = &profile->sites.items[i];
      uint32_t at = arc_line_for (&list, &index, site->arc,
                                  &locations[site->location]);
      list.items[at].counted = true;
      list.items[at].calls += site->calls;
    }
  const struct stack_node *frames = profile->frames.items;
  uint32_t *keys = xcalloc (profile->frames.count, sizeof *keys);
  for (size_t i = 0; i < profile->frames.count; i++)
    {
      uint32_t parent = frames[i].parent;
      uint32_t arc = parent == NO_INDEX ? NO_INDEX
                                        : map_find (&profile->arc_index,
                                                    frames[parent].function,
                                                    frames[i].function);
      keys[i] = arc == NO_INDEX
                    ? NO_INDEX
                    : arc_line_for (&list, &index, arc,
                                    &locations[frames[parent].location]);
    }
  if (list.count)
    {
      measure_arc_lines (profile, keys, &list);
      qsort (list.items, list.count, sizeof *list.items, by_arc);
    }
  free (keys);
  map_free (&index);
  return list;
}
