#include "gprof-multi/analysis/match.h"

#include "gprof-multi/object/demangle.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A new string that is equal for an item and its partner, or NULL.  */
typedef char *key_maker (const struct matching *matching, enum side side,
                         uint32_t index);

struct candidate
{
  char *key;
  enum side side;
  uint32_t index;
  uint64_t address;
};

static const struct profile_object *
object_on (const struct matching *matching, enum side side, uint32_t index)
{
  return &matching->profiles[side]->objects.items[index];
}

static const struct function *
function_on (const struct matching *matching, enum side side, uint32_t index)
{
  return &matching->profiles[side]->functions.items[index];
}

static char *
by_path (const struct matching *matching, enum side side, uint32_t index)
{
  return xstrdup (object_on (matching, side, index)->path);
}

static char *
by_label (const struct matching *matching, enum side side, uint32_t index)
{
  return xstrdup (object_on (matching, side, index)->label);
}

static char *
by_base_name (const struct matching *matching, enum side side, uint32_t index)
{
  return xstrdup (basename (object_on (matching, side, index)->path));
}

/* "libz" for libz.so, libz.so.1.2 and libz-1.2.so.  */
static char *
by_stem (const struct matching *matching, enum side side, uint32_t index)
{
  char *stem = by_base_name (matching, side, index);
  for (char *at = stem; *at; at++)
    if ((strchr (".-", *at) && isdigit ((unsigned char)at[1]))
        || strcmp (at, ".so") == 0 || strncmp (at, ".so.", 4) == 0)
      {
        *at = '\0';
        break;
      }
  return stem;
}

static char *
as_executable (const struct matching *matching, enum side side, uint32_t index)
{
  return object_on (matching, side, index)->is_executable ? xstrdup ("")
                                                          : NULL;
}

/* Whether the function's symbol means the same in its object's partner.  An
   address does so only within one build.  */
static bool
has_shared_name (const struct matching *matching, enum side side,
                 uint32_t index)
{
  const struct function *function = function_on (matching, side, index);
  const struct profile_object *own
      = object_on (matching, side, function->object);
  const struct profile_object *other
      = object_on (matching, !side, matching->objects[side][function->object]);
  return own->is_pseudo || (own->build && own->build == other->build)
         || (other->is_found && !function->is_nameless);
}

/* The first LENGTH bytes of the function's symbol and DETAIL, within its
   pair of objects.  */
static char *
function_key (const struct matching *matching, enum side side, uint32_t index,
              size_t length, const char *detail)
{
  const struct function *function = function_on (matching, side, index);
  uint32_t partner = matching->objects[side][function->object];
  if (partner == NO_INDEX || !has_shared_name (matching, side, index))
    return NULL;
  return xasprintf ("%u %.*s/%s", side == NEW ? function->object : partner,
                    (int)length, function->symbol, detail);
}

static char *
by_symbol (const struct matching *matching, enum side side, uint32_t index)
{
  return function_key (matching, side, index,
                       strlen (function_on (matching, side, index)->symbol),
                       "");
}

/* Static and inlined functions of one name differ in their source files.  */
static char *
by_source (const struct matching *matching, enum side side, uint32_t index)
{
  const struct function *function = function_on (matching, side, index);
  if ((function->has_code && !function->is_local) || !function->declared.file)
    return NULL;
  return function_key (matching, side, index, strlen (function->symbol),
                       basename (function->declared.file));
}

/* The compiler's clones, such as f.isra.0, come and go between builds.  */
static char *
by_origin (const struct matching *matching, enum side side, uint32_t index)
{
  const char *symbol = function_on (matching, side, index)->symbol;
  return function_key (matching, side, index, clone_stem_length (symbol), "");
}

/* Rust's symbols hold hashes that change with the compiler, the crate's
   version and the function's signature.  */
static char *
by_rust_name (const struct matching *matching, enum side side, uint32_t index)
{
  const struct function *function = function_on (matching, side, index);
  const char *instance
      = rust_stem_length (function->symbol) ? function->instance : "";
  char *name = instance && is_rust_symbol (function->symbol)
                   ? demangle (matching->demangler, function->symbol)
                   : NULL;
  if (!name)
    return NULL;
  char *detail = xasprintf ("%s/%s", name, instance);
  char *key = function_key (matching, side, index, 0, detail);
  free (detail);
  free (name);
  return key;
}

static int
compare_candidates (const void *left, const void *right)
{
  const struct candidate *a = left, *b = right;
  int order = strcmp (a->key, b->key);
  if (order)
    return order;
  if (a->side != b->side)
    return a->side == OLD ? -1 : 1;
  if (a->address != b->address)
    return a->address < b->address ? -1 : 1;
  return COMPARE (a->index, b->index);
}

/* Namesakes are paired in their order, which a rebuild keeps, but only if
   both sides have equally many.  */
static void
pair_namesakes (const struct candidate *sorted, size_t count,
                uint32_t *partners[SIDES])
{
  for (size_t start = 0, end = 0; start < count; start = end)
    {
      size_t olds = 0;
      for (; end < count && !strcmp (sorted[start].key, sorted[end].key);
           end++)
        olds += sorted[end].side == OLD;
      for (size_t i = start; 2 * olds == end - start && i < start + olds; i++)
        {
          partners[OLD][sorted[i].index] = sorted[i + olds].index;
          partners[NEW][sorted[i + olds].index] = sorted[i].index;
        }
    }
}

/* Pair by KEY those objects or functions that have no partner yet.  */
static void
match_by (struct matching *matching, key_maker *key, bool of_functions)
{
  uint32_t **partners = of_functions ? matching->functions : matching->objects;
  VECTOR (struct candidate) all = { 0 };
  for (enum side side = OLD; side < SIDES; side++)
    {
      const struct profile *profile = matching->profiles[side];
      size_t count
          = of_functions ? profile->functions.count : profile->objects.count;
      for (uint32_t i = 0; i < count; i++)
        {
          char *text
              = partners[side][i] == NO_INDEX ? key (matching, side, i) : NULL;
          uint64_t address
              = of_functions ? profile->functions.items[i].address : 0;
          if (text)
            *VECTOR_ADD (&all) = (struct candidate){ text, side, i, address };
        }
    }
  if (all.count)
    qsort (all.items, all.count, sizeof *all.items, compare_candidates);
  pair_namesakes (all.items, all.count, partners);
  for (size_t i = 0; i < all.count; i++)
    free (all.items[i].key);
  free (all.items);
}

static uint32_t *
no_partners (size_t count)
{
  uint32_t *partners = xcalloc (count, sizeof *partners);
  for (size_t i = 0; i < count; i++)
    partners[i] = NO_INDEX;
  return partners;
}

struct matching
match_profiles (const struct profile *old, const struct profile *new)
{
  /* From the strictest to the loosest.  */
  static key_maker *const object_keys[]
      = { by_path, by_label, by_base_name, by_stem, as_executable };
  static key_maker *const function_keys[]
      = { by_source, by_symbol, by_origin, by_rust_name };

  struct matching matching = {
    { old, new },
    { no_partners (old->objects.count), no_partners (new->objects.count) },
    { no_partners (old->functions.count), no_partners (new->functions.count) },
    demangler_in_style ("rust")
  };
  for (size_t i = 0; i < COUNT_OF (object_keys); i++)
    match_by (&matching, object_keys[i], false);
  for (size_t i = 0; i < COUNT_OF (function_keys); i++)
    match_by (&matching, function_keys[i], true);
  demangler_free (matching.demangler);
  matching.demangler = NULL;
  return matching;
}

void
matching_free (struct matching *matching)
{
  for (enum side side = OLD; side < SIDES; side++)
    {
      free (matching->objects[side]);
      free (matching->functions[side]);
    }
}

static bool
is_stripped (const struct profile_object *object)
{
  return !object->file || object_is_stripped (object->file);
}

bool
can_be_matched (const struct matching *matching, enum side side,
                uint32_t index)
{
  uint32_t object = function_on (matching, side, index)->object;
  uint32_t partner = matching->objects[side][object];
  if (partner == NO_INDEX || matching->functions[side][index] != NO_INDEX)
    return true;
  return has_shared_name (matching, side, index)
         && (is_stripped (object_on (matching, side, object))
             || !is_stripped (object_on (matching, !side, partner)));
}
