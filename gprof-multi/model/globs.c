#include "gprof-multi/model/globs.h"

#include "gprof-multi/support/path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool
glob_matches (const char *glob, const char *text)
{
  return !strcmp (glob, text) || !fnmatch (glob, text, 0);
}

bool
globs_match (const string_list *globs, const char *text)
{
  for (size_t i = 0; i < globs->count; i++)
    if (glob_matches (globs->items[i], text))
      return true;
  return false;
}

bool
globs_match_id (const string_list *globs, uint32_t id)
{
  char text[sizeof "4294967295"];
  snprintf (text, sizeof text, "%" PRIu32, id);
  for (size_t i = 0; i < globs->count; i++)
    if (isdigit ((unsigned char)globs->items[i][0])
        && glob_matches (globs->items[i], text))
      return true;
  return false;
}

/* A glob is tried on as many components as it has, so that lib* does not match
   all that lies in /lib.  */
static bool
glob_matches_path (const char *glob, const char *path)
{
  size_t parts = 1;
  for (const char *at = glob; *at; at++)
    parts += *at == '/';
  return glob_matches (glob, path_end (path, parts))
         || (parts > 1
             && (glob_matches (glob, path) || same_file (glob, path)));
}

bool
globs_match_path (const string_list *globs, const char *path)
{
  for (size_t i = 0; i < globs->count; i++)
    if (glob_matches_path (globs->items[i], path))
      return true;
  return false;
}

bool
glob_matches_object (const char *glob, const struct profile_object *object)
{
  return glob_matches_path (glob, object->path)
         || !strcmp (glob, object->label)
         || (object->soname && glob_matches (glob, object->soname))
         || (!object->is_pseudo && same_file (glob, object->path));
}
