#include "gprof-multi/support/sort.h"

#include <stdlib.h>
#include <string.h>

struct sorting
{
  index_order *order;
  const void *context;
  uint32_t *spare; /* Room for half of the items.  */
};

static void
merge_sort (const struct sorting *sorting, uint32_t *items, size_t count)
{
  if (count < 2)
    return;
  size_t half = count / 2;
  merge_sort (sorting, items, half);
  merge_sort (sorting, items + half, count - half);

  uint32_t *left = memcpy (sorting->spare, items, half * sizeof *items);
  uint32_t *left_end = left + half, *right = items + half, *to = items;
  while (left < left_end && right < items + count)
    *to++ = sorting->order (sorting->context, *left, *right) <= 0 ? *left++
                                                                  : *right++;
  memcpy (to, left, (size_t)(left_end - left) * sizeof *items);
}

void
sort_indexes (uint32_t *items, size_t count, index_order *order,
              const void *context)
{
  if (count < 2)
    return;
  struct sorting sorting
      = { order, context, xcalloc (count / 2, sizeof *items) };
  merge_sort (&sorting, items, count);
  free (sorting.spare);
}

uint32_t *
all_indexes (size_t count)
{
  uint32_t *items = xcalloc (count, sizeof *items);
  for (uint32_t i = 0; i < count; i++)
    items[i] = i;
  return items;
}

uint32_t *
sorted_indexes (size_t count, index_order *order, const void *context)
{
  uint32_t *items = all_indexes (count);
  sort_indexes (items, count, order, context);
  return items;
}

uint64_t
ordered_word (double value)
{
  const uint64_t sign = UINT64_C (1) << 63;
  uint64_t bits;
  memcpy (&bits, &value, sizeof bits);
  return value < 0 ? ~bits : bits | sign;
}

struct sort_key
text_key (const char *text)
{
  struct sort_key key = { { 0 } };
  for (size_t i = 0; i < sizeof key && text[i]; i++)
    key.words[i / 8] |= (uint64_t)(unsigned char)text[i] << (56 - i % 8 * 8);
  return key;
}

enum
{
  FEW = 24, /* So many are sorted by insertion.  */
  DIGITS = 256
};

struct keyed
{
  struct sort_key key;
  uint32_t index;
};

static int
compare_keys (const struct sort_key *a, const struct sort_key *b)
{
  for (int i = 0; i < KEY_WORDS; i++)
    if (a->words[i] != b->words[i])
      return COMPARE (a->words[i], b->words[i]);
  return 0;
}

static void
insertion_sort (struct keyed *items, size_t count)
{
  for (size_t i = 1; i < count; i++)
    {
      struct keyed item = items[i];
      size_t at = i;
      for (; at && compare_keys (&items[at - 1].key, &item.key) > 0; at--)
        items[at] = items[at - 1];
      items[at] = item;
    }
}

/* Deal the items out by the highest bits in which they differ, and then sort
   each pile.  SPARE has room for them all.  */
static void
radix_sort (struct keyed *items, struct keyed *spare, size_t count)
{
  if (count <= FEW)
    {
      insertion_sort (items, count);
      return;
    }
  uint64_t differing[KEY_WORDS] = { 0 };
  for (size_t i = 1; i < count; i++)
    for (int k = 0; k < KEY_WORDS; k++)
      differing[k] |= items[i].key.words[k] ^ items->key.words[k];
  int word = 0;
  while (!differing[word])
    if (++word == KEY_WORDS)
      return;
  int shift = 56 - __builtin_clzll (differing[word] | (DIGITS - 1));
  uint32_t ends[DIGITS + 1] = { 0 };
  for (size_t i = 0; i < count; i++)
    ends[(items[i].key.words[word] >> shift) % DIGITS + 1]++;
  for (int digit = 1; digit < DIGITS; digit++)
    ends[digit] += ends[digit - 1];
  for (size_t i = 0; i < count; i++)
    spare[ends[(items[i].key.words[word] >> shift) % DIGITS]++] = items[i];
  memcpy (items, spare, count * sizeof *items);
  for (uint32_t digit = 0, start = 0; digit < DIGITS; start = ends[digit++])
    if (ends[digit] - start > 1)
      radix_sort (items + start, spare, ends[digit] - start);
}

void
sort_keyed (uint32_t *items, size_t count, index_key *key, index_order *ties,
            const void *context)
{
  if (count < 2)
    return;
  struct keyed few[FEW];
  struct keyed *all
      = count <= FEW ? few : xreallocarray (NULL, count, 2 * sizeof *all);
  for (size_t i = 0; i < count; i++)
    all[i] = (struct keyed){ key (context, items[i]), items[i] };
  radix_sort (all, all + count, count);
  for (size_t i = 0; i < count; i++)
    items[i] = all[i].index;
  for (size_t start = 0, end = 1; ties && start < count; start = end++)
    {
      while (end < count && !compare_keys (&all[start].key, &all[end].key))
        end++;
      sort_indexes (items + start, end - start, ties, context);
    }
  if (all != few)
    free (all);
}
