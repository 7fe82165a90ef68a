#include "gprof-multi/load/unused.h"

#include "gprof-multi/object/calls.h"

#include <stdlib.h>
#include <string.h>

static bool
is_covered (const struct profile_object *object)
{
  return object->file && (object->is_executable || object->instrumented);
}

static void
add_functions (struct profile *profile, uint32_t object)
{
  size_t count;
  const struct code_function *code
      = object_functions (profile->objects.items[object].file, &count);
  for (size_t i = 0; i < count; i++)
    if (code[i].name && !code[i].is_plt)
      profile_code (profile, object, &code[i]);
}

/* The public functions by name, for calls through a PLT.  A name that two
   objects have is stored under the subkey 1 too, and leads nowhere.  */
static struct map
index_public (const struct profile *profile)
{
  struct map public = { 0 };
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      uint64_t key = hash_string (function->symbol);
      if (!function->is_local && map_intern (&public, key, 0, i) != i)
        map_intern (&public, key, 1, i);
    }
  return public;
}

static uint32_t
callee_at (struct profile *profile, const struct map *public, uint32_t object,
           uint64_t target)
{
  struct code_function code;
  if (!object_function_at (profile->objects.items[object].file, target, &code)
      || code.start != target)
    return NO_INDEX;
  if (!code.is_plt)
    return profile_code (profile, object, &code);
  char *name = xasprintf ("%.*s", (int)strcspn (code.name, "@"), code.name);
  uint64_t key = hash_string (name);
  free (name);
  return map_find (public, key, 1) == NO_INDEX ? map_find (public, key, 0)
                                               : NO_INDEX;
}

static void
add_arcs (struct profile *profile, const struct map *public, uint32_t object)
{
  struct object *file = profile->objects.items[object].file;
  if (!profile->objects.items[object].file_path)
    return;
  if (!calls_are_known (object_facts (file)))
    warning ("%s: -c knows the calls of x86 and aarch64 only",
             object_facts (file)->path);
  size_t count;
  const struct code_function *code = object_functions (file, &count);
  for (size_t i = 0; i < count; i++)
    {
      if (code[i].is_plt)
        continue;
      struct call_scan scan
          = call_scan_over (file, code[i].start, code[i].start + code[i].size);
      for (uint64_t target; call_scan_next (&scan, &target);)
        {
          uint32_t callee = callee_at (profile, public, object, target);
          if (callee != NO_INDEX)
            profile_arc (profile, profile_code (profile, object, &code[i]),
                         callee);
        }
    }
}

void
profile_add_unused (struct profile *profile, bool with_arcs)
{
  for (uint32_t i = 0; i < profile->objects.count; i++)
    if (is_covered (&profile->objects.items[i]))
      add_functions (profile, i);
  if (!with_arcs)
    return;
  struct map public = index_public (profile);
  for (uint32_t i = 0; i < profile->objects.count; i++)
    if (is_covered (&profile->objects.items[i]))
      add_arcs (profile, &public, i);
  map_free (&public);
}

void
warn_of_absent_code (const struct profile *profile)
{
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct profile_object *object = &profile->objects.items[i];
      if (is_covered (object) && !object->file_path)
        warning ("%s: -z and -c need its file for what never ran; give its "
                 "folder with --object-path",
                 object->path);
    }
}
