/* A hash map from a pair of numbers to an index into some array.  */

#ifndef GPROF_MULTI_MAP_H
#define GPROF_MULTI_MAP_H

#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

/* A zeroed map is empty.  */
struct map
{
  struct map_slot *slots;
  struct map_entry *entries;
  size_t count;
  size_t capacity;
};

/* The index stored under the key, or NO_INDEX.  */
uint32_t map_find (const struct map *map, uint64_t key, uint64_t subkey);

/* The index stored under the key; FRESH is stored first if there is none.  */
uint32_t map_intern (struct map *map, uint64_t key, uint64_t subkey,
                     uint32_t fresh);

/* A key for STRING; two strings get the same one only by a rare accident.  */
uint64_t hash_string (const char *string);

/* The same for COUNT numbers.  */
uint64_t hash_words (const uint64_t *words, size_t count);

/* Leave MAP empty.  */
void map_free (struct map *map);

#endif
