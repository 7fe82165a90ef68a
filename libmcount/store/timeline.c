#include "libmcount/store/timeline.h"

#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"

enum
{
  TABLE_SIZE = 16 << 10,
  EVENTS_IN_TABLE
  = (TABLE_SIZE - sizeof (struct gmon_table)) / sizeof (struct gmon_event)
};

struct timeline
{
  struct lock lock;
  struct gmon_timeline *record;
  size_t memory_size; /* Of this struct.  */
  size_t most_tables;
  size_t table_count;
  size_t next; /* The number of the next event in the ring.  */
  struct gmon_event *tables[];
};

void
timeline_start (struct store *store, uint64_t size)
{
  if (!size || !store->header)
    return;
  size_t most_tables = greater (size / TABLE_SIZE, 1);
  size_t memory_size
      = sizeof (struct timeline) + most_tables * sizeof (void *);
  struct gmon_timeline model = { 0 };
  struct gmon_timeline *record
      = store_put (store, GMON_TIMELINE, &model, sizeof model, "", 0);
  struct timeline *timeline = record ? pages_map (memory_size) : NULL;
  if (!timeline)
    return;
  *timeline = (struct timeline){ .record = record,
                                 .memory_size = memory_size,
                                 .most_tables = most_tables };
  store->file.max_size += size;
  store->timeline = timeline;
}

/* Under a tight limit the ring stays small, so that the totals have room.  */
static void
add_table (struct store *store, struct timeline *timeline)
{
  uint64_t size = (timeline->table_count + 1) * TABLE_SIZE;
  uint64_t wanted = timeline->most_tables * TABLE_SIZE;
  uint64_t left_for_totals
      = lesser (size, (store->file.max_size - wanted) / 2);
  struct gmon_table *table = store_room (store) >= TABLE_SIZE + left_for_totals
                                 ? store_add (store, TABLE_SIZE)
                                 : NULL;
  if (!table)
    {
      timeline->most_tables = timeline->table_count;
      return;
    }
  table->entry_size = sizeof (struct gmon_event);
  store_publish (store, &table->record, GMON_EVENTS);
  timeline->tables[timeline->table_count++] = (struct gmon_event *)(table + 1);
}

static void
note_dropped (struct timeline *timeline, uint64_t ns)
{
  if (ns > timeline->record->dropped_until_ns)
    STORE (timeline->record->dropped_until_ns, ns);
}

static void
add_event (struct store *store, struct timeline *timeline,
           struct gmon_event event)
{
  if (timeline->next == timeline->table_count * EVENTS_IN_TABLE
      && timeline->table_count < timeline->most_tables)
    add_table (store, timeline);
  if (!timeline->table_count)
    {
      note_dropped (timeline, event.ns);
      return;
    }
  if (timeline->next == timeline->table_count * EVENTS_IN_TABLE)
    timeline->next = 0;
  size_t number = timeline->next++;
  struct gmon_event *slot
      = &timeline->tables[number / EVENTS_IN_TABLE][number % EVENTS_IN_TABLE];
  note_dropped (timeline, slot->ns);
  /* If the process is killed here, the slot is unused and not a mixture.  */
  STORE (slot->ns, 0);
  STORE (slot->sample, event.sample);
  STORE (slot->weight, event.weight);
  STORE (slot->ns, event.ns);
}

void
timeline_add (struct store *store, gmon_ref sample, int64_t ns, int64_t at)
{
  struct timeline *timeline = store->timeline;
  int64_t end = (at ? at : clock_now (CLOCK_BOOTTIME)) - store->began;
  lock_take (&timeline->lock);
  /* An event holds about four seconds.  */
  while (ns > 0)
    {
      uint32_t weight = lesser (ns, UINT32_MAX);
      ns -= weight;
      add_event (store, timeline,
                 (struct gmon_event){ greater (end - ns, 1), sample, weight });
    }
  lock_release (&timeline->lock);
}

void
timeline_end (struct store *store)
{
  if (store->timeline)
    SYSCALL (munmap, store->timeline, store->timeline->memory_size);
  store->timeline = NULL;
}
