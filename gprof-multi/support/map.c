#include "gprof-multi/support/map.h"

#include "gmon/digest.h"
#include "gprof-multi/support/memory.h"

#include <stdlib.h>
#include <string.h>

struct map_entry
{
  uint64_t key;
  uint64_t subkey;
  uint32_t index;
};

/* Slots are visited at random, so they are kept small enough for the cache,
   and an entry is read only when its hash agrees.  */
struct map_slot
{
  uint32_t hash;
  uint32_t link; /* 1 more than the entry's place, or 0 if the slot is free. */
};

static uint32_t
hash_of (uint64_t key, uint64_t subkey)
{
  const uint64_t mixer = UINT64_C (0x9e3779b97f4a7c15);
  uint64_t hash = key * mixer;
  hash = (hash ^ hash >> 32 ^ subkey) * mixer;
  return (uint32_t)((hash ^ hash >> 32) * mixer >> 32);
}

/* The high bits choose, so that growing keeps the slots in order.  */
static size_t
home_of (const struct map *map, uint32_t hash)
{
  return (size_t)((uint64_t)hash * map->capacity >> 32);
}

/* The slot that holds the key, or the free one where it belongs.  */
static struct map_slot *
probe (const struct map *map, uint32_t hash, uint64_t key, uint64_t subkey)
{
  for (size_t at = home_of (map, hash);; at++)
    {
      struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
      if (!slot->link
          || (slot->hash == hash && map->entries[slot->link - 1].key == key
              && map->entries[slot->link - 1].subkey == subkey))
        return slot;
    }
}

static size_t
most_entries (const struct map *map)
{
  return map->capacity / 4 * 3;
}

static void
grow (struct map *map)
{
  struct map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->slots = xcalloc (map->capacity, sizeof *map->slots);
  map->entries
      = xreallocarray (old.entries, most_entries (map), sizeof *map->entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.slots[i].link)
      {
        size_t at = home_of (map, old.slots[i].hash);
        while (map->slots[at].link)
          at = (at + 1) & (map->capacity - 1);
        map->slots[at] = old.slots[i];
      }
  free (old.slots);
}

uint32_t
map_find (const struct map *map, uint64_t key, uint64_t subkey)
{
  if (!map->count)
    return NO_INDEX;
  uint32_t link = probe (map, hash_of (key, subkey), key, subkey)->link;
  return link ? map->entries[link - 1].index : NO_INDEX;
}

uint32_t
map_intern (struct map *map, uint64_t key, uint64_t subkey, uint32_t fresh)
{
  if (map->count == most_entries (map))
    grow (map);
  uint32_t hash = hash_of (key, subkey);
  struct map_slot *slot = probe (map, hash, key, subkey);
  if (!slot->link)
    {
      map->entries[map->count++] = (struct map_entry){ key, subkey, fresh };
      *slot = (struct map_slot){ hash, (uint32_t)map->count };
    }
  return map->entries[slot->link - 1].index;
}

uint64_t
hash_string (const char *string)
{
  return gmon_digest (0, string, strlen (string));
}

uint64_t
hash_words (const uint64_t *words, size_t count)
{
  return gmon_digest (0, words, count * sizeof *words);
}

void
map_free (struct map *map)
{
  free (map->slots);
  free (map->entries);
  *map = (struct map){ 0 };
}
