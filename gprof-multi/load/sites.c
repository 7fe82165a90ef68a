#include "gprof-multi/load/sites.h"

#include "gmon/cursor.h"
#include "gprof-multi/support/map.h"

#include <stdlib.h>

enum
{
  PAIR_SIZE = 2 * sizeof (uint32_t)
};

struct pair
{
  uint32_t first;
  uint32_t second;
};

static struct pair
pair_at (const struct gmon_item *item, size_t index)
{
  struct cursor in = cursor_over (item->tail + index * PAIR_SIZE, PAIR_SIZE);
  uint32_t first = cursor_u32 (&in);
  return (struct pair){ first, cursor_u32 (&in) };
}

static struct cursor
counters_of (const struct gmon_item *item)
{
  return cursor_over (item->tail + item->counters.padding,
                      item->counters.count * sizeof (uint64_t));
}

uint64_t
counters_total (const struct gmon_item *counters)
{
  uint64_t total = 0;
  for (struct cursor in = counters_of (counters); cursor_left (&in);)
    total += cursor_u64 (&in);
  return total;
}

struct expander
{
  struct section *section;
  struct map by_number; /* A counter's number to an index in SUMS.  */
  VECTOR (uint64_t) sums;
  struct map coverages; /* An object to an index in its GMON_COVERAGE.  */
  struct map extents;   /* (Object, offset) of those that have been added.  */
};

/* Most counters are 0, so only the others take memory.  */
static void
add_counters (struct expander *expander, const struct gmon_item *item)
{
  uint64_t number = item->counters.first;
  for (struct cursor in = counters_of (item); cursor_left (&in); number++)
    {
      uint64_t calls = cursor_u64 (&in);
      if (!calls)
        continue;
      uint32_t fresh = (uint32_t)expander->sums.count;
      uint32_t index = map_intern (&expander->by_number, number, 0, fresh);
      if (index == fresh)
        *VECTOR_ADD (&expander->sums) = 0;
      expander->sums.items[index] += calls;
    }
}

static uint64_t
start_of (const struct section *section, uint32_t object)
{
  return section->items[GMON_OBJECT].items[object - 1].object.start;
}

/* Keep the bounds of the code around OFFSET, for when the file is gone.  */
static void
add_extent (struct expander *expander, uint32_t object, uint32_t offset)
{
  struct section *section = expander->section;
  uint32_t index = map_find (&expander->coverages, object, 0);
  if (index == NO_INDEX)
    return;
  const struct gmon_item *item = &section->items[GMON_COVERAGE].items[index];
  size_t found = 0;
  for (size_t left = item->coverage.extent_count; left > 1; left -= left / 2)
    if (pair_at (item, found + left / 2).first <= offset)
      found += left / 2;
  struct pair extent = pair_at (item, found);
  uint32_t fresh = (uint32_t)section->entries[GMON_EXTENTS].count;
  if (offset - extent.first < extent.second
      && map_intern (&expander->extents, object, extent.first, fresh) == fresh)
    *VECTOR_ADD (&section->entries[GMON_EXTENTS])
        = (struct gmon_entry){ .extent
                               = { start_of (section, object) + extent.first,
                                   extent.second, object } };
}

static void
add_arcs (struct expander *expander, const struct gmon_item *item)
{
  struct section *section = expander->section;
  uint32_t object = item->sites.object;
  for (uint32_t i = 0; object && i < item->sites.count; i++)
    {
      uint32_t index = map_find (&expander->by_number,
                                 (uint64_t)item->sites.first + i, 0);
      if (index >= expander->sums.count)
        continue;
      struct pair site = pair_at (item, i);
      *VECTOR_ADD (&section->entries[GMON_PATCHED_ARCS]) = (struct gmon_entry){
        .object = object,
        .arc = { .callee = start_of (section, object) + site.second,
                 .caller = start_of (section, object) + site.first,
                 .calls = expander->sums.items[index],
                 .caller_object = object },
      };
      add_extent (expander, object, site.first - 1);
      add_extent (expander, object, site.second);
    }
}

static void
drop_items (struct section *section, enum gmon_type type)
{
  for (; section->items[type].count; section->items[type].count--)
    free (section->items[type].items[section->items[type].count - 1].tail);
}

void
expand_sites (struct section *section)
{
  struct expander expander = { .section = section };
  if (section_process (section)->process.flags & GMON_PROCESS_COUNTS_CUT)
    {
      drop_items (section, GMON_COVERAGE);
      drop_items (section, GMON_COUNTERS);
      section->entries[GMON_PATCHED_ARCS].count = 0;
    }
  struct gmon_item *coverages = section->items[GMON_COVERAGE].items;
  for (uint32_t i = 0; i < section->items[GMON_COVERAGE].count; i++)
    if (coverages[i].coverage.extent_count)
      map_intern (&expander.coverages, coverages[i].coverage.object, 0, i);
  for (size_t i = 0; i < section->items[GMON_COUNTERS].count; i++)
    add_counters (&expander, &section->items[GMON_COUNTERS].items[i]);
  for (size_t i = 0; i < section->items[GMON_SITES].count; i++)
    add_arcs (&expander, &section->items[GMON_SITES].items[i]);

  for (size_t i = 0; i < section->items[GMON_COVERAGE].count; i++)
    {
      coverages[i].tail_size = coverages[i].coverage.extent_count = 0;
      coverages[i].record.size = sizeof coverages[i].coverage;
    }
  drop_items (section, GMON_SITES);
  drop_items (section, GMON_COUNTERS);
  map_free (&expander.by_number);
  map_free (&expander.coverages);
  map_free (&expander.extents);
  free (expander.sums.items);
}
