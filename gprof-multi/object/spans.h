/* A map from ranges of addresses to numbers.  Where ranges nest, the innermost
   holds; of equal ones, that with the highest number.  */

#ifndef GPROF_MULTI_SPANS_H
#define GPROF_MULTI_SPANS_H

#include "gprof-multi/support/memory.h"

#include <stdbool.h>
#include <stdint.h>

struct span
{
  uint64_t start;
  uint64_t end;
  uint64_t value;
};

/* Zeroed, it is empty; free ITEMS to dispose of it.  */
typedef VECTOR (struct span) span_list;

/* An empty range is left out.  */
void spans_add (span_list *spans, uint64_t start, uint64_t end,
                uint64_t value);

/* Sort SPANS and cut them so that none overlap.  */
void spans_finish (span_list *spans);

/* The same, but wherever they overlap the highest number holds.  */
void spans_finish_by_value (span_list *spans);

/* The one of the finished SPANS that holds ADDRESS, or NULL.  */
const struct span *spans_find (const span_list *spans, uint64_t address);

/* The first start or end of one of the finished SPANS that lies above ADDRESS,
   or UINT64_MAX.  */
uint64_t spans_next_edge (const span_list *spans, uint64_t address);

/* The next two work on any items that begin with a uint64_t, their key.  */

/* Sort ITEMS in linear time, keeping the order of those with one key.  */
void sort_by_key (void *items, size_t count, size_t size);

/* How many of the sorted ITEMS have a key of at most KEY.  */
size_t count_up_to (const void *items, size_t count, size_t size,
                    uint64_t key);

#endif
