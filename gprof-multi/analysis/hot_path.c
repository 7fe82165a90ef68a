#include "gprof-multi/analysis/hot_path.h"

#include "gprof-multi/analysis/tree.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A path ends before a callee that has less of the run than this...  */
#define LEAST_SHARE 0.1
/* ...or than this, if it has at least half of its caller's time.  */
#define LEAST_SHARE_OF_HEIR 0.03

static bool
is_installed (const char *path)
{
  static const char *const patterns[] = {
    /* The system's, which leaves /usr/src and /usr/local/src.  */
    "/usr/[!ls]*",
    "/usr/lib*",
    "/usr/s[!r]*",
    "/usr/local/[!s]*",
    "/lib/*",
    "/lib64/*",
    "/bin/*",
    "/sbin/*",
    "/nix/store/*",
    /* Those of compilers and interpreters.  */
    "/rustc/*",
    "/rust/deps/*",
    "*/.rustup/*",
    "*/include/c++/*",
    "*/lib/gcc/*",
    "*/lib/clang/*",
    "*/lib/python[0-9]*",
    "node:*",
    "<*",
    "*/<*",
    /* Packages, installed or copied into the project.  */
    "*/.cargo/*",
    "*/pkg/mod/*",
    "*/node_modules/*",
    "*conda*/include/*",
    "/usr/local/src/conda/*",
    "/home/conda/feedstock_root/*",
    "*/conda-bld/*",
    "/croot/*",
    "*/.conan*/*",
    "*/vcpkg_installed/*",
    "*/_deps/*",
    "*/third[-_]party/*",
  };
  for (size_t i = 0; i < COUNT_OF (patterns); i++)
    if (fnmatch (patterns[i], path, 0) == 0)
      return true;
  return false;
}

bool
is_own_code (const struct profile *profile, uint32_t function,
             struct source_place place)
{
  const struct profile_object *object
      = &profile->objects.items[profile->functions.items[function].object];
  /* A distribution's debug data has relative paths.  */
  if (place.file && *place.file == '/')
    return !is_installed (place.file);
  return !object->is_pseudo && !is_installed (object->path)
         && (place.file ? !is_installed (place.file) : !object->is_named);
}

/* Sums of time by line, in groups that have numbers.  */
struct line_sums
{
  hot_spots spots;
  struct map index;
};

static const struct hot_spot *
add_to_line (struct line_sums *sums, uint32_t group,
             const struct location *location, double seconds)
{
  struct source_place place = location->place;
  uint32_t fresh = (uint32_t)sums->spots.count;
  uint32_t index = map_intern (&sums->index, hash_string (place.file),
                               (uint64_t)group << 32 | place.line, fresh);
  if (index == fresh)
    *VECTOR_ADD (&sums->spots)
        = (struct hot_spot){ location->function, place, 0 };
  sums->spots.items[index].seconds += seconds;
  return &sums->spots.items[index];
}

/* STEP_OF has, for each node, 1 more than its step of PATH, or 0.  */
static void
find_lines (const struct profile *profile, hot_spots *path,
            const uint32_t *step_of)
{
  const struct stack_node *frames = profile->frames.items;
  double *totals = tree_seconds (&profile->frames);
  double *most = xcalloc (path->count, sizeof *most);
  double *onward = xcalloc (profile->frames.count, sizeof *onward);
  struct line_sums sums = { 0 };
  for (size_t i = profile->frames.count; i-- > 0;)
    {
      uint32_t step = step_of[frames[i].node];
      const struct location *location
          = &profile->locations.items[frames[i].location];
      if (frames[i].parent != NO_INDEX
          && step > step_of[frames[frames[i].parent].node])
        onward[frames[i].parent] += totals[i];
      if (!step || !location->place.file || !location->place.line)
        continue;
      const struct hot_spot *sum = add_to_line (
          &sums, step, location, step == path->count ? totals[i] : onward[i]);
      if (sum->seconds > most[step - 1])
        {
          most[step - 1] = sum->seconds;
          path->items[step - 1].place = sum->place;
        }
    }
  free (sums.spots.items);
  map_free (&sums.index);
  free (onward);
  free (most);
  free (totals);
}

/* PROFILE's stacks, less what --object has hidden, with one node for a
   function that calls itself.  Set FOLDED_OF to the new index of each node. */
static stack_tree
fold_recursion (const struct profile *profile, uint32_t *folded_of)
{
  stack_tree tree = { 0 };
  struct map index = { 0 };
  for (size_t i = 0; i < profile->nodes.count; i++)
    {
      const struct stack_node *node = &profile->nodes.items[i];
      bool is_root = node->parent == NO_INDEX;
      uint32_t parent = is_root ? NO_INDEX : folded_of[node->parent];
      folded_of[i] = !is_root
                             && profile->nodes.items[node->parent].function
                                    == node->function
                         ? parent
                         : map_intern (&index, parent, node->function,
                                       (uint32_t)tree.count);
      if (folded_of[i] >= tree.count)
        *VECTOR_ADD (&tree)
            = (struct stack_node){ .parent = parent,
                                   .function = node->function };
      tree.items[folded_of[i]].seconds += node->seconds;
    }
  map_free (&index);
  return tree;
}

/* The path through TREE.  STEP_OF gets 1 more than the step of its nodes.  */
static hot_spots
follow_heaviest (const struct profile *profile, const stack_tree *tree,
                 uint32_t *step_of)
{
  const struct stack_node *nodes = tree->items;
  size_t count = tree->count;
  double *totals = tree_seconds (tree);
  /* 1 more than each node's heaviest child; the last entry is for roots.  */
  uint32_t *heaviest = xcalloc (count + 1, sizeof *heaviest);
  for (uint32_t i = 0; i < count; i++)
    {
      bool is_root = nodes[i].parent == NO_INDEX;
      uint32_t *best = &heaviest[is_root ? count : nodes[i].parent];
      uint32_t object = profile->functions.items[nodes[i].function].object;
      bool is_stackless = is_root && profile->objects.items[object].is_pseudo
                          && nodes[i].seconds >= totals[i];
      if (!is_stackless && totals[i] > (*best ? totals[*best - 1] : 0))
        *best = i + 1;
    }

  hot_spots path = { 0 };
  double least = 0;
  for (uint32_t next = heaviest[count]; next && totals[next - 1] >= least;)
    {
      uint32_t at = next - 1;
      *VECTOR_ADD (&path) = (struct hot_spot){ .function = nodes[at].function,
                                               .seconds = totals[at] };
      step_of[at] = (uint32_t)path.count;
      least = MIN (LEAST_SHARE * profile->seconds, totals[at] / 2);
      least = MAX (least, LEAST_SHARE_OF_HEIR * profile->seconds);
      least = MAX (least, nodes[at].seconds);
      next = heaviest[at];
    }
  free (heaviest);
  free (totals);
  return path;
}

hot_spots
hottest_path (const struct profile *profile)
{
  uint32_t *of_node = xcalloc (profile->nodes.count, sizeof *of_node);
  stack_tree tree = fold_recursion (profile, of_node);
  uint32_t *step_of = xcalloc (tree.count, sizeof *step_of);
  hot_spots path = tree.count ? follow_heaviest (profile, &tree, step_of)
                              : (hot_spots){ 0 };
  for (size_t i = 0; i < profile->nodes.count; i++)
    of_node[i] = step_of[of_node[i]];
  if (profile->has_lines && path.count)
    find_lines (profile, &path, of_node);
  free (step_of);
  free (tree.items);
  free (of_node);
  return path;
}

static int
by_time (const void *left, const void *right)
{
  const struct hot_spot *a = left, *b = right;
  return a->seconds != b->seconds ? COMPARE (b->seconds, a->seconds)
                                  : COMPARE (a->place.line, b->place.line);
}

uint32_t *
own_locations (const struct profile *profile)
{
  const struct location *locations = profile->locations.items;
  bool *is_own = xcalloc (profile->locations.count, sizeof *is_own);
  const struct location *judged = NULL;
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *it = &locations[i];
      if (!it->place.file || !it->place.line)
        continue;
      bool is_alike = judged && judged->function == it->function
                      && judged->place.file == it->place.file;
      is_own[i] = is_alike ? is_own[judged - locations]
                           : is_own_code (profile, it->function, it->place);
      judged = it;
    }

  uint32_t *innermost = xcalloc (profile->frames.count, sizeof *innermost);
  for (size_t i = 0; i < profile->frames.count; i++)
    {
      const struct stack_node *frame = &profile->frames.items[i];
      innermost[i] = is_own[frame->location]     ? frame->location
                     : frame->parent != NO_INDEX ? innermost[frame->parent]
                                                 : NO_INDEX;
    }
  free (is_own);
  return innermost;
}

hot_spots
hottest_own_lines (const struct profile *profile, const uint32_t *own,
                   uint32_t function)
{
  struct line_sums sums = { 0 };
  for (size_t i = 0; i < profile->frames.count; i++)
    {
      const struct stack_node *frame = &profile->frames.items[i];
      if (own[i] != NO_INDEX && frame->seconds > 0
          && (function == NO_INDEX || function == frame->function))
        add_to_line (&sums, 0, &profile->locations.items[own[i]],
                     frame->seconds);
    }
  if (sums.spots.count)
    qsort (sums.spots.items, sums.spots.count, sizeof *sums.spots.items,
           by_time);
  map_free (&sums.index);
  return sums.spots;
}

uint32_t
main_callee (const struct profile *profile, const struct hot_spot *line)
{
  const struct stack_node *frames = profile->frames.items;
  double *totals = tree_seconds (&profile->frames);
  double *sums = xcalloc (profile->functions.count, sizeof *sums);
  uint32_t found = NO_INDEX;
  for (size_t i = 0; i < profile->frames.count && found == NO_INDEX; i++)
    {
      if (frames[i].parent == NO_INDEX)
        continue;
      struct source_place from
          = profile->locations.items[frames[frames[i].parent].location].place;
      if (from.line != line->place.line || !from.file
          || strcmp (from.file, line->place.file) != 0)
        continue;
      sums[frames[i].function] += totals[i];
      if (sums[frames[i].function] > line->seconds / 2)
        found = frames[i].function;
    }
  free (sums);
  free (totals);
  return found;
}
