#include "gprof-multi/object/spans.h"

#include <stdlib.h>
#include <string.h>

static uint64_t
key_of (const void *items, size_t index, size_t size)
{
  uint64_t key;
  memcpy (&key, (const char *)items + index * size, sizeof key);
  return key;
}

/* One pass of a radix sort.  */
static void
distribute (char *to, const char *from, size_t count, size_t size,
            unsigned shift)
{
  size_t places[257] = { 0 };
  for (size_t i = 0; i < count; i++)
    places[(key_of (from, i, size) >> shift & 0xff) + 1]++;
  for (size_t digit = 1; digit < 256; digit++)
    places[digit] += places[digit - 1];
  for (size_t i = 0; i < count; i++)
    memcpy (to + size * places[key_of (from, i, size) >> shift & 0xff]++,
            from + size * i, size);
}

void
sort_by_key (void *items, size_t count, size_t size)
{
  uint64_t varying_bits = 0;
  bool is_sorted = true;
  for (size_t i = 1; i < count; i++)
    {
      uint64_t previous = key_of (items, i - 1, size);
      uint64_t key = key_of (items, i, size);
      varying_bits |= previous ^ key;
      is_sorted &= previous <= key;
    }
  if (is_sorted)
    return;

  char *spare = xreallocarray (NULL, count, size);
  char *sorted = items;
  for (unsigned shift = 0; shift < 64; shift += 8)
    if (varying_bits >> shift & 0xff)
      {
        char *to = sorted == spare ? items : spare;
        distribute (to, sorted, count, size, shift);
        sorted = to;
      }
  if (sorted == spare)
    memcpy (items, spare, count * size);
  free (spare);
}

size_t
count_up_to (const void *items, size_t count, size_t size, uint64_t key)
{
  size_t low = 0;
  while (low < count)
    {
      size_t middle = low + (count - low) / 2;
      if (key_of (items, middle, size) <= key)
        low = middle + 1;
      else
        count = middle;
    }
  return low;
}

void
spans_add (span_list *spans, uint64_t start, uint64_t end, uint64_t value)
{
  if (start < end)
    *VECTOR_ADD (spans) = (struct span){ start, end, value };
}

static int
compare_outermost_first (const void *left, const void *right)
{
  const struct span *a = left;
  const struct span *b = right;
  if (a->end != b->end)
    return a->end > b->end ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

/* Sort SPANS, and say whether any overlap.  */
static bool
sort_spans (span_list *spans)
{
  struct span *items = spans->items;
  bool overlap = false;
  sort_by_key (items, spans->count, sizeof *items);
  for (size_t first = 0, next = 1; next < spans->count; first = next++)
    {
      overlap |= items[first].end > items[next].start;
      while (next < spans->count && items[next].start == items[first].start)
        next++;
      if (next - first > 1)
        qsort (items + first, next - first, sizeof *items,
               compare_outermost_first);
    }
  return overlap;
}

/* Give the addresses from AT up to LIMIT to the innermost of OPEN.  */
static void
emit_up_to (span_list *flat, span_list *open, uint64_t at, uint64_t limit)
{
  while (open->count && at < limit)
    {
      const struct span *inner = &open->items[open->count - 1];
      uint64_t end = inner->end < limit ? inner->end : limit;
      spans_add (flat, at, end, inner->value);
      at = end > at ? end : at;
      if (inner->end <= limit)
        open->count--;
    }
}

/* Move the last of OPEN below those of higher values.  The limit, which real
   ranges do not reach, keeps the work linear.  */
static void
sink_last (span_list *open)
{
  struct span last = open->items[open->count - 1];
  size_t at = open->count - 1, limit = 256;
  for (; at && limit-- && open->items[at - 1].value > last.value; at--)
    open->items[at] = open->items[at - 1];
  open->items[at] = last;
}

static void
flatten (span_list *spans, bool by_value)
{
  span_list flat = { 0 };
  span_list open = { 0 };
  if (!sort_spans (spans))
    return;
  for (size_t i = 0; i < spans->count; i++)
    {
      *VECTOR_ADD (&open) = spans->items[i];
      if (by_value)
        sink_last (&open);
      emit_up_to (&flat, &open, spans->items[i].start,
                  i + 1 < spans->count ? spans->items[i + 1].start
                                       : UINT64_MAX);
    }
  free (open.items);
  free (spans->items);
  *spans = flat;
}

void
spans_finish (span_list *spans)
{
  flatten (spans, false);
}

void
spans_finish_by_value (span_list *spans)
{
  flatten (spans, true);
}

const struct span *
spans_find (const span_list *spans, uint64_t address)
{
  size_t count = count_up_to (spans->items, spans->count, sizeof *spans->items,
                              address);
  return count && address < spans->items[count - 1].end
             ? &spans->items[count - 1]
             : NULL;
}

uint64_t
spans_next_edge (const span_list *spans, uint64_t address)
{
  size_t count = count_up_to (spans->items, spans->count, sizeof *spans->items,
                              address);
  if (count && address < spans->items[count - 1].end)
    return spans->items[count - 1].end;
  return count < spans->count ? spans->items[count].start : UINT64_MAX;
}
