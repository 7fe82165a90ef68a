/* A stable sort of indexes into some array.  It is a top-down merge sort, so
   that even an inconsistent comparison has a known outcome.  */

#ifndef GPROF_MULTI_SORT_H
#define GPROF_MULTI_SORT_H

#include "gprof-multi/support/memory.h"

#include <stdint.h>

typedef VECTOR (uint32_t) index_list;

/* Negative if LEFT comes first, positive if RIGHT does.  */
typedef int index_order (const void *context, uint32_t left, uint32_t right);

void sort_indexes (uint32_t *items, size_t count, index_order *order,
                   const void *context);

/* A new array of the numbers below COUNT, sorted.  */
uint32_t *sorted_indexes (size_t count, index_order *order,
                          const void *context) NEVER_NULL;

enum
{
  KEY_WORDS = 3
};

/* Keys are ordered by their first word, then by their second, and so on.  */
struct sort_key
{
  uint64_t words[KEY_WORDS];
};

typedef struct sort_key index_key (const void *context, uint32_t index);

/* A stable sort that takes linear time and looks at each item once, which is
   what counts when they outgrow the CPU's caches.  TIES, unless it is NULL,
   orders the items that have equal keys.  */
void sort_keyed (uint32_t *items, size_t count, index_key *key,
                 index_order *ties, const void *context);

/* A word that is ordered as VALUE is, and a key that is ordered as strcmp
   orders the start of TEXT.  */
uint64_t ordered_word (double value);
struct sort_key text_key (const char *text);

/* A new array of the numbers below COUNT.  */
uint32_t *all_indexes (size_t count) NEVER_NULL;

#endif
