#include "libmcount/store/writer.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"

enum
{
  FIRST_INDEX_SLOTS = 256,
  FIRST_TABLE_SIZE = 256,
  LARGEST_TABLE_SIZE = 16 << 10
};

typedef uint64_t __attribute__ ((may_alias)) word;

struct table_index
{
  size_t mask;
  struct index_slot
  {
    word *entry;
    uint64_t tag;
  } slots[];
};

static size_t
index_size (size_t mask)
{
  return sizeof (struct table_index) + (mask + 1) * sizeof (struct index_slot);
}

static size_t
hash (uint64_t tag, const word *key)
{
  const uint64_t mixer = UINT64_C (0x9e3779b97f4a7c15);
  uint64_t mixed = (key[0] + tag) * mixer;
  mixed = ((mixed ^ mixed >> 32) + key[1]) * mixer;
  return mixed ^ mixed >> 32;
}

void *
writer_find (const struct writer *writer, uint64_t tag, const void *model)
{
  const struct table_index *index = LOAD (writer->index);
  const word *key = model;
  if (!index)
    return NULL;
  size_t mask = LOAD (index->mask);
  for (size_t at = hash (tag, key);; at++)
    {
      word *entry = LOAD (index->slots[at & mask].entry);
      if (!entry
          || (index->slots[at & mask].tag == tag && entry[0] == key[0]
              && entry[1] == key[1]))
        return entry;
    }
}

static void
index_insert (struct table_index *index, struct index_slot slot)
{
  size_t at = hash (slot.tag, slot.entry);
  while (index->slots[at & index->mask].entry)
    at++;
  index->slots[at & index->mask] = slot;
}

/* An interrupted search may still be reading an old index, so it is emptied
   and never unmapped.  */
static void
replace_index (struct writer *writer, struct table_index *index)
{
  struct table_index *old = writer->index;
  STORE (writer->index, index);
  if (old)
    pages_clear (old, index_size (old->mask));
}

static bool
make_room_in_index (struct writer *writer)
{
  const struct table_index *old = writer->index;
  if (old && writer->entry_count < old->mask / 8 * 5)
    return true;
  size_t mask = old ? 2 * old->mask + 1 : FIRST_INDEX_SLOTS - 1;
  struct table_index *index = pages_map (index_size (mask));
  if (!index)
    return false;
  index->mask = mask;
  for (size_t at = 0; old && at <= old->mask; at++)
    if (old->slots[at].entry)
      index_insert (index, old->slots[at]);
  if (old)
    writer->old_indexes[__builtin_ctzl ((old->mask + 1) / FIRST_INDEX_SLOTS)]
        = writer->index;
  replace_index (writer, index);
  return true;
}

static struct open_table *
open_table_for (struct writer *writer, const struct entry_kind *kind)
{
  struct open_table *open = writer->open;
  for (; open < writer->open + OPEN_TABLES && open->table; open++)
    if (open->table->record.type == kind->type
        && open->table->object == kind->object)
      return open;
  if (open == writer->open + OPEN_TABLES)
    {
      open = &writer->open[writer->next_to_close++ % OPEN_TABLES];
      open->table = NULL;
    }
  return open;
}

/* Each table of a kind is twice as large as the one before.  */
static word *
next_entry (struct writer *writer, const struct entry_kind *kind)
{
  struct open_table *open = open_table_for (writer, kind);
  size_t size = open->table ? open->table->record.size : 0;
  if (!open->table || open->filled + kind->size > size)
    {
      struct gmon_table *table = store_add (
          writer->store,
          lesser (greater (2 * size, FIRST_TABLE_SIZE), LARGEST_TABLE_SIZE));
      if (!table)
        return NULL;
      table->entry_size = kind->size;
      table->object = kind->object;
      store_publish (writer->store, &table->record, kind->type);
      *open = (struct open_table){ table, sizeof *table };
    }
  word *entry = (word *)((char *)open->table + open->filled);
  open->filled += kind->size;
  return entry;
}

void *
writer_add (struct writer *writer, const struct entry_kind *kind,
            const void *model)
{
  if (!store_has_room (writer->store) || !make_room_in_index (writer))
    return NULL;
  word *entry = next_entry (writer, kind);
  if (!entry)
    return NULL;
  for (size_t at = 1; at < kind->size / sizeof (word); at++)
    entry[at] = ((const word *)model)[at];
  STORE (entry[0], *(const word *)model);
  writer_remember (writer, kind->tag, entry);
  return entry;
}

void
writer_remember (struct writer *writer, uint64_t tag, void *entry)
{
  if (!make_room_in_index (writer))
    return;
  index_insert (writer->index, (struct index_slot){ entry, tag });
  writer->entry_count++;
}

void
writer_end (struct writer *writer)
{
  size_t mask = FIRST_INDEX_SLOTS - 1;
  for (size_t i = 0; writer->old_indexes[i]; i++, mask = 2 * mask + 1)
    SYSCALL (munmap, writer->old_indexes[i], index_size (mask));
  if (writer->index)
    SYSCALL (munmap, writer->index, index_size (mask));
}

void
writer_start (struct writer *writer, struct store *store)
{
  replace_index (writer, NULL);
  memset (writer, 0, sizeof *writer);
  writer->store = store;
}
