#include "gprof-multi/model/near_names.h"

#include "gprof-multi/object/short_name.h"
#include "gprof-multi/support/sort.h"
#include "gprof-multi/support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  MAX_NEAR_NAMES = 3,
  MAX_COMPARED_SIZE = 64
};

/* How many characters must be added, dropped or changed, whatever their case,
   to turn the start of A into the start of B.  */
static size_t
edit_distance (const char *a, const char *b)
{
  size_t costs[MAX_COMPARED_SIZE + 1], length = strnlen (b, MAX_COMPARED_SIZE);
  for (size_t k = 0; k <= length; k++)
    costs[k] = k;
  for (size_t i = 0; i < MAX_COMPARED_SIZE && a[i]; i++)
    {
      size_t diagonal = costs[0]++;
      for (size_t k = 1; k <= length; k++)
        {
          size_t changed = diagonal
                           + (tolower ((unsigned char)a[i])
                              != tolower ((unsigned char)b[k - 1]));
          diagonal = costs[k];
          costs[k] = MIN (changed, MIN (costs[k], costs[k - 1]) + 1);
        }
    }
  return costs[length];
}

struct nearness
{
  const struct function *functions;
  size_t *distances;
};

static int
nearest_first (const void *context, uint32_t left, uint32_t right)
{
  const struct nearness *near = context;
  int order = COMPARE (near->distances[left], near->distances[right]);
  return order ? order
               : COMPARE (near->functions[right].total_seconds,
                          near->functions[left].total_seconds);
}

char *
near_names (const struct profile *profile, const char *spec)
{
  size_t count = profile->functions.count;
  struct nearness near
      = { profile->functions.items, xcalloc (count, sizeof (size_t)) };
  char *wanted = short_name (own_name (spec), DETAIL_NONE);
  *strchrnul (wanted, '@') = '\0';
  size_t limit = (strnlen (wanted, MAX_COMPARED_SIZE) + 2) / 3;
  index_list found = { 0 };
  for (uint32_t i = 0; *wanted && i < count; i++)
    {
      const char *name = near.functions[i].short_name;
      near.distances[i] = edit_distance (wanted, own_name (name));
      if (near.distances[i] <= limit
          || (limit > 1 && strcasestr (name, wanted)))
        *VECTOR_ADD (&found) = i;
    }
  sort_indexes (found.items, found.count, nearest_first, &near);
  char *text = NULL;
  for (size_t i = 0, shown = MIN (found.count, MAX_NEAR_NAMES); i < shown; i++)
    append (&text, "%s%s",
            !i              ? ""
            : i + 1 < shown ? ", "
                            : " or ",
            near.functions[found.items[i]].short_label);
  free (found.items);
  free (near.distances);
  free (wanted);
  return text;
}
