/* The names of functions, and labels that tell all functions and all objects
   apart.  */

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

static char *
function_label (const struct profile *profile, const struct function *function,
                bool qualified)
{
  const struct profile_object *object
      = &profile->objects.items[function->object];
  char *label = escape_text (function->name, "");
  if (!object->is_pseudo
      && (qualified || !object->is_executable || function->is_nameless))
    replace (&label, xasprintf ("%s@%s", label, object->label));
  return label;
}

/* Tell apart functions that share a label: BY_OBJECT, those of different
   executables, and otherwise all, by their addresses.  False if no two
   shared one.  */
static bool
separate_labels (struct profile *profile, bool by_object)
{
  struct function *functions = profile->functions.items;
  size_t count = profile->functions.count;
  uint32_t *firsts = xcalloc (count, sizeof *firsts);
  bool *clashes = xcalloc (count, sizeof *clashes);
  struct map seen = { 0 };
  for (uint32_t i = 0; i < count; i++)
    {
      uint32_t first = firsts[i]
          = intern_string (&seen, functions[i].label, i);
      clashes[first] |= by_object
                            ? functions[first].object != functions[i].object
                            : first != i;
    }
  for (uint32_t i = 0; i < count; i++)
    if (clashes[firsts[i]])
      replace (&functions[i].label,
               by_object ? function_label (profile, &functions[i], true)
                         : xasprintf ("%s:0x%" PRIx64, functions[i].label,
                                      functions[i].address));
  bool any_shared = seen.count < count;
  map_free (&seen);
  free (firsts);
  free (clashes);
  return any_shared;
}

void
profile_name (struct profile *profile, bool demangled)
{
  struct demangler *demangler = demangled ? demangler_new () : NULL;
  label_objects (profile);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      struct function *function = &profile->functions.items[i];
      char *name = demangler ? demangle (demangler, function->symbol) : NULL;
      replace (&function->name, name ? name : xstrdup (function->symbol));
      replace (&function->label, function_label (profile, function, false));
    }
  if (demangler)
    demangler_free (demangler);
  if (separate_labels (profile, true))
    separate_labels (profile, false);
}
