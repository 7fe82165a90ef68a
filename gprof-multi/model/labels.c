#include "gprof-multi/model/labels.h"

#include "gprof-multi/object/demangle.h"
#include "gprof-multi/object/object.h"
#include "gprof-multi/object/short_name.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/path.h"
#include "gprof-multi/support/sort.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  /* Details that take more than this give way to a number.  */
  MAX_DETAIL_SIZE = 40
};

static uint32_t
intern_string (struct map *map, const char *string, uint32_t fresh)
{
  return map_intern (map, hash_string (string), 0, fresh);
}

/* Lengthen the ENDS of paths that are equal though the paths differ, to PARTS
   components.  False if there are none.  */
static bool
lengthen_ends (const struct profile *profile, const char **ends, size_t parts)
{
  const struct profile_object *objects = profile->objects.items;
  size_t count = profile->objects.count;
  uint32_t *firsts = xcalloc (count, sizeof *firsts);
  bool *clashes = xcalloc (count, sizeof *clashes);
  struct map seen = { 0 };
  bool changed = false;
  for (uint32_t i = 0; i < count; i++)
    {
      firsts[i] = intern_string (&seen, ends[i], i);
      clashes[firsts[i]]
          |= strcmp (objects[i].path, objects[firsts[i]].path) != 0;
    }
  for (uint32_t i = 0; i < count; i++)
    if (clashes[firsts[i]] && ends[i] != objects[i].path)
      {
        ends[i] = path_end (objects[i].path, parts);
        changed = true;
      }
  map_free (&seen);
  free (firsts);
  free (clashes);
  return changed;
}

static void
replace (char **string, char *successor)
{
  free (*string);
  *string = successor;
}

/* Further builds at one path are told apart by #2, #3 and so on.  */
static void
label_objects (struct profile *profile)
{
  struct profile_object *objects = profile->objects.items;
  size_t count = profile->objects.count;
  const char **ends = xcalloc (count, sizeof *ends);
  for (size_t i = 0; i < count; i++)
    ends[i] = path_end (objects[i].path, 1);
  for (size_t parts = 2; lengthen_ends (profile, ends, parts); parts++)
    continue;

  uint32_t *builds = xcalloc (count, sizeof *builds);
  struct map seen = { 0 };
  for (uint32_t i = 0; i < count; i++)
    {
      char **label = &objects[i].label;
      replace (label, escape_text (ends[i], ""));
      uint32_t build = ++builds[intern_string (&seen, *label, i)];
      if (build > 1)
        replace (label, xasprintf ("%s#%" PRIu32, *label, build));
    }
  map_free (&seen);
  free (builds);
  free (ends);
}

/* The labels of all functions while they are being told apart.  */
struct labelling
{
  const struct profile *profile;
  size_t count;
  char **labels;
  bool *shows_object; /* In an executable too, since there are several.  */
  char **partners; /* The name of a function with the same code, or NULL.  */
};

static const struct function *
function_at (const struct labelling *all, size_t index)
{
  return &all->profile->functions.items[index];
}

static const struct profile_object *
object_of (const struct labelling *all, size_t index)
{
  return &all->profile->objects.items[function_at (all, index)->object];
}

/* The label of function INDEX under NAME.  */
static char *
make_label (const struct labelling *all, size_t index, const char *name,
            bool is_short)
{
  const struct profile_object *object = object_of (all, index);
  const char *partner = all->partners[index];
  char *text = !partner   ? xstrdup (name)
               : is_short ? xasprintf ("%s [merged]", name)
                          : xasprintf ("%s [merged with %s]", name, partner);
  char *label = escape_text (text, "");
  free (text);
  if (!object->is_pseudo
      && (all->shows_object[index] || !object->is_executable
          || function_at (all, index)->is_nameless))
    replace (&label, xasprintf ("%s@%s", label, object->label));
  return label;
}

/* For each of the COUNT LABELS, the index of the first that is equal to it. */
static uint32_t *
find_firsts (char *const *labels, size_t count)
{
  uint32_t *firsts = xcalloc (count, sizeof *firsts);
  struct map seen = { 0 };
  for (uint32_t i = 0; i < count; i++)
    firsts[i] = intern_string (&seen, labels[i], i);
  map_free (&seen);
  return firsts;
}

typedef bool clash_test (const struct function *first,
                         const struct function *other);

/* For each function, whether any that shares its label passes TEST, if there
   is one, against the first to have that label.  */
static bool *
find_clashes (const struct labelling *all, char *const *labels,
              clash_test *test)
{
  uint32_t *firsts = find_firsts (labels, all->count);
  bool *clashes = xcalloc (all->count, sizeof *clashes);
  for (uint32_t i = 0; i < all->count; i++)
    clashes[firsts[i]]
        |= firsts[i] != i
           && (!test
               || test (function_at (all, firsts[i]), function_at (all, i)));
  for (uint32_t i = 0; i < all->count; i++)
    clashes[i] = clashes[firsts[i]];
  free (firsts);
  return clashes;
}

static bool
in_other_objects (const struct function *first, const struct function *other)
{
  return first->object != other->object;
}

/* Name the object where functions of different executables share a label.  */
static void
separate_by_object (struct labelling *all, bool is_short)
{
  bool *clashes = find_clashes (all, all->labels, in_other_objects);
  for (size_t i = 0; i < all->count; i++)
    if (clashes[i])
      {
        const struct function *function = function_at (all, i);
        all->shows_object[i] = true;
        replace (&all->labels[i],
                 make_label (all, i,
                             is_short ? function->short_name : function->name,
                             is_short));
      }
  free (clashes);
}

static bool
is_in_python_library (const struct function *function)
{
  return strstr (function->declared.file, "/lib/python")
         || strstr (function->declared.file, "/lib64/python")
         || *function->declared.file == '<';
}

static bool
is_named_with_file (const struct labelling *all, size_t index)
{
  return object_of (all, index)->is_named
         && function_at (all, index)->declared.file;
}

/* Python's namesakes, such as main and <module>, are told apart by their
   places.  If just one is the user's own, that keeps the plain label.  */
static void
separate_by_place (struct labelling *all)
{
  uint32_t *firsts = find_firsts (all->labels, all->count);
  uint32_t *own = xcalloc (all->count, sizeof *own);
  bool *clashes = find_clashes (all, all->labels, NULL);
  for (size_t i = 0; i < all->count; i++)
    own[firsts[i]] += is_named_with_file (all, i)
                      && !is_in_python_library (function_at (all, i));
  for (size_t i = 0; i < all->count; i++)
    {
      const struct function *function = function_at (all, i);
      if (!clashes[i] || !is_named_with_file (all, i)
          || (own[firsts[i]] == 1 && !is_in_python_library (function)))
        continue;
      char *file = escape_text (path_end (function->declared.file, 2), "");
      replace (&all->labels[i], xasprintf ("%s:%s:%" PRIu32, all->labels[i],
                                           file, function->declared.line));
      free (file);
    }
  free (clashes);
  free (own);
  free (firsts);
}

/* An inlined copy has no address of its own, and is left to be numbered.  */
static void
separate_by_address (struct labelling *all)
{
  uint32_t *firsts = find_firsts (all->labels, all->count);
  uint32_t *with_code = xcalloc (all->count, sizeof *with_code);
  for (size_t i = 0; i < all->count; i++)
    with_code[firsts[i]] += function_at (all, i)->has_code;
  for (size_t i = 0; i < all->count; i++)
    if (with_code[firsts[i]] > 1 && function_at (all, i)->has_code)
      replace (&all->labels[i], xasprintf ("%s:0x%" PRIx64, all->labels[i],
                                           function_at (all, i)->address));
  free (with_code);
  free (firsts);
}

/* Add DETAIL to the short labels that it makes unique at a fair price.  */
static void
separate_by_detail (struct labelling *all, unsigned detail)
{
  bool *clashes = find_clashes (all, all->labels, NULL);
  char **tries = xcalloc (all->count, sizeof *tries);
  for (size_t i = 0; i < all->count; i++)
    {
      const struct function *function = function_at (all, i);
      char *name = clashes[i] && !object_of (all, i)->is_named
                       ? short_name (function->name, detail)
                       : NULL;
      bool is_fair = name
                     && strlen (name)
                            <= strlen (function->short_name) + MAX_DETAIL_SIZE;
      tries[i] = is_fair ? make_label (all, i, name, true)
                         : xstrdup (all->labels[i]);
      free (name);
    }
  free (clashes);
  clashes = find_clashes (all, tries, NULL);
  for (size_t i = 0; i < all->count; i++)
    if (clashes[i])
      free (tries[i]);
    else
      replace (&all->labels[i], tries[i]);
  free (clashes);
  free (tries);
}

/* An order that does not depend on which function was sampled first.  */
static int
by_identity (const void *all, uint32_t left, uint32_t right)
{
  const struct function *a = function_at (all, left),
                        *b = function_at (all, right);
  if (a->has_code != b->has_code)
    return a->has_code ? -1 : 1;
  int order = strcmp (a->name, b->name);
  if (order || a->has_code)
    return order ? order : COMPARE (a->address, b->address);
  return COMPARE (a->declared.line, b->declared.line);
}

/* A person mostly reads of the busiest namesake, so that goes first.  */
static int
by_time (const void *all, uint32_t left, uint32_t right)
{
  int order = COMPARE (function_at (all, right)->total_seconds,
                       function_at (all, left)->total_seconds);
  return order ? order : by_identity (all, left, right);
}

/* Of those that still share a label, the first keeps it and the others get #2,
   #3 and so on after their names.  */
static void
separate_by_number (struct labelling *all, bool is_short)
{
  uint32_t *firsts = find_firsts (all->labels, all->count);
  uint32_t *numbers = xcalloc (all->count, sizeof *numbers);
  bool *clashes = find_clashes (all, all->labels, NULL);
  struct map taken = { 0 };
  index_list order = { 0 };
  for (uint32_t i = 0; i < all->count; i++)
    {
      intern_string (&taken, all->labels[i], NO_INDEX - 1);
      if (clashes[i])
        *VECTOR_ADD (&order) = i;
    }
  sort_indexes (order.items, order.count, is_short ? by_time : by_identity,
                all);
  for (size_t k = 0; k < order.count; k++)
    {
      uint32_t i = order.items[k], *number = &numbers[firsts[i]];
      const struct function *function = function_at (all, i);
      while (++*number > 1)
        {
          char *name = xasprintf (
              "%s#%" PRIu32, is_short ? function->short_name : function->name,
              *number);
          replace (&all->labels[i], make_label (all, i, name, is_short));
          free (name);
          if (intern_string (&taken, all->labels[i], i) == i)
            break;
        }
    }
  map_free (&taken);
  free (order.items);
  free (clashes);
  free (numbers);
  free (firsts);
}

/* In a C program labels mostly differ from the start, and the short ones are
   the long ones.  */
static bool
may_clash (const struct labelling *all, bool is_short)
{
  size_t same = 0;
  while (is_short && same < all->count
         && !strcmp (all->labels[same], function_at (all, same)->label))
    same++;
  struct map seen = { 0 };
  uint32_t unique = same == all->count ? (uint32_t)same : 0;
  while (unique < all->count
         && intern_string (&seen, all->labels[unique], unique) == unique)
    unique++;
  map_free (&seen);
  return unique < all->count;
}

static void
separate (struct labelling *all, bool is_short)
{
  separate_by_object (all, is_short);
  separate_by_place (all);
  if (is_short)
    for (unsigned detail = DETAIL_PARAMETERS;
         detail <= (DETAIL_PARAMETERS | DETAIL_ARGUMENTS); detail++)
      separate_by_detail (all, detail);
  else
    separate_by_address (all);
  separate_by_number (all, is_short);
}

static void
label_functions (struct labelling *all, struct function *functions,
                 bool is_short)
{
  for (size_t i = 0; i < all->count; i++)
    all->labels[i] = make_label (
        all, i, is_short ? functions[i].short_name : functions[i].name,
        is_short);
  if (may_clash (all, is_short))
    separate (all, is_short);
  for (size_t i = 0; i < all->count; i++)
    replace (is_short ? &functions[i].short_label : &functions[i].label,
             all->labels[i]);
}

static char *
readable_name (struct demangler *demangler, const char *symbol)
{
  char *name = demangler ? demangle (demangler, symbol) : NULL;
  return name ? name : xstrdup (symbol);
}

void
profile_label (struct profile *profile, const struct naming *naming)
{
  struct demangler *demangler
      = naming->demangle ? demangler_in_style (naming->style) : NULL;
  struct function *functions = profile->functions.items;
  size_t count = profile->functions.count;
  struct labelling all
      = { profile, count, xcalloc (count, sizeof (char *)),
          xcalloc (count, sizeof (bool)), xcalloc (count, sizeof (char *)) };
  label_objects (profile);
  for (size_t i = 0; i < count; i++)
    {
      struct function *function = &functions[i];
      replace (&function->name, readable_name (demangler, function->symbol));
      replace (&function->short_name,
               object_of (&all, i)->is_named
                   ? xstrdup (function->name)
                   : short_name (function->name, DETAIL_NONE));
      if (object_of (&all, i)->is_named && object_of (&all, i)->file)
        object_declaration (object_of (&all, i)->file, function->address,
                            &function->declared);
      if (function->merged_with)
        all.partners[i] = readable_name (demangler, function->merged_with);
    }
  demangler_free (demangler);
  label_functions (&all, functions, false);
  label_functions (&all, functions, true);
  for (size_t i = 0; i < count; i++)
    {
      if (naming->short_names)
        {
          replace (&functions[i].name, xstrdup (functions[i].short_name));
          replace (&functions[i].label, xstrdup (functions[i].short_label));
        }
      free (all.partners[i]);
    }
  free (all.partners);
  free (all.shows_object);
  free (all.labels);
}
