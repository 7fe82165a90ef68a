#include "gprof-multi/analysis/tree.h"

#include <stdlib.h>

struct links
{
  uint32_t child; /* The next one to visit.  */
  uint32_t sibling;
};

static struct links *
link_nodes (const struct stack_node *nodes, size_t count)
{
  struct links *links = xcalloc (count, sizeof *links);
  for (size_t i = 0; i < count; i++)
    links[i].child = NO_INDEX;
  for (size_t i = count; i--;)
    if (nodes[i].parent != NO_INDEX)
      {
        links[i].sibling = links[nodes[i].parent].child;
        links[nodes[i].parent].child = i;
      }
  return links;
}

/* A new array with each node's nearest ancestor of the same key, or NO_INDEX.
 */
static uint32_t *
nearest_repeats (const stack_tree *tree, const uint32_t *keys,
                 size_t key_count)
{
  struct links *links = link_nodes (tree->items, tree->count);
  uint32_t *repeats = xcalloc (tree->count, sizeof *repeats);
  /* By key: 1 more than its innermost node on the path, or 0.  */
  uint32_t *on_path = xcalloc (key_count, sizeof *on_path);
  for (uint32_t root = 0; root < tree->count; root++)
    for (uint32_t at = root;
         tree->items[root].parent == NO_INDEX && at != NO_INDEX;)
      {
        uint32_t key = keys[at], child = links[at].child;
        if (key == NO_INDEX)
          repeats[at] = NO_INDEX;
        else if (on_path[key] != at + 1)
          {
            repeats[at] = on_path[key] - 1;
            on_path[key] = at + 1;
          }
        if (child != NO_INDEX)
          links[at].child = links[child].sibling;
        else if (key != NO_INDEX)
          on_path[key] = repeats[at] + 1;
        at = child != NO_INDEX ? child : tree->items[at].parent;
      }
  free (on_path);
  free (links);
  return repeats;
}

double *
tree_seconds (const stack_tree *tree)
{
  const struct stack_node *nodes = tree->items;
  double *seconds = xcalloc (tree->count, sizeof *seconds);
  for (size_t i = tree->count; i--;)
    {
      seconds[i] += nodes[i].seconds + nodes[i].hidden_seconds;
      if (nodes[i].parent != NO_INDEX)
        seconds[nodes[i].parent] += seconds[i];
    }
  return seconds;
}

double *
outermost_seconds (const stack_tree *tree, const uint32_t *keys,
                   size_t key_count)
{
  uint32_t *repeats = nearest_repeats (tree, keys, key_count);
  double *seconds = tree_seconds (tree);
  for (size_t i = 0; i < tree->count; i++)
    if (keys[i] == NO_INDEX || repeats[i] != NO_INDEX)
      seconds[i] = 0;
  free (repeats);
  return seconds;
}

double *
seconds_by_key (const stack_tree *tree, const uint32_t *keys, size_t key_count)
{
  double *seconds = outermost_seconds (tree, keys, key_count);
  double *sums = xcalloc (key_count, sizeof *sums);
  for (size_t i = 0; i < tree->count; i++)
    if (keys[i] != NO_INDEX)
      sums[keys[i]] += seconds[i];
  free (seconds);
  return sums;
}

uint32_t *
function_keys (const stack_tree *tree)
{
  uint32_t *keys = xcalloc (tree->count, sizeof *keys);
  for (size_t i = 0; i < tree->count; i++)
    keys[i] = tree->items[i].function;
  return keys;
}

double *
self_seconds_under (const stack_tree *tree, const uint32_t *keys,
                    size_t key_count)
{
  uint32_t *repeats = nearest_repeats (tree, keys, key_count);
  double *self = xcalloc (tree->count, sizeof *self);
  for (size_t i = tree->count; i--;)
    {
      self[i] += tree->items[i].seconds;
      if (repeats[i] != NO_INDEX)
        self[repeats[i]] += self[i];
    }
  free (repeats);
  return self;
}
