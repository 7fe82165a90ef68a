#include "gprof-multi/gprof/symspec.h"

#include "gprof-multi/model/globs.h"
#include "gprof-multi/model/near_names.h"
#include "gprof-multi/object/short_name.h"
#include "gprof-multi/support/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *
copy_part (char *part)
{
  part = trim (part);
  return *part ? xstrdup (part) : NULL;
}

/* The last colon that is no part of a C++ name.  */
static char *
find_colon (char *text)
{
  char *found = NULL;
  for (char *at = text; *at; at++)
    if (at[0] == ':' && at[1] == ':')
      at++;
    else if (*at == ':')
      found = at;
  return found;
}

struct symspec
symspec_parse (const char *text, size_t length)
{
  char *copy = xasprintf ("%.*s", (int)length, text);
  char *rest = trim (copy);
  struct symspec spec = { .text = xstrdup (rest) };
  char *at_sign = strrchr (rest, '@');
  if (at_sign)
    {
      spec.object = copy_part (at_sign + 1);
      *at_sign = '\0';
    }
  char *colon = find_colon (rest);
  if (colon)
    {
      *colon = '\0';
      spec.file = copy_part (rest);
      rest = trim (colon + 1);
    }
  if (!colon && strchr (rest, '.'))
    spec.file = copy_part (rest);
  else if (isdigit ((unsigned char)*rest) && strncmp (rest, "0x", 2) != 0)
    spec.line = (uint32_t)strtoul (rest, NULL, 10);
  else
    spec.name = copy_part (rest);
  free (copy);
  return spec;
}

void
symspec_free (struct symspec *spec)
{
  free (spec->text);
  free (spec->file);
  free (spec->name);
  free (spec->object);
}

/* Whether PATH ends with the components in END.  */
static bool
path_ends_with (const char *path, const char *end)
{
  size_t length = strlen (path), end_length = strlen (end);
  if (length < end_length)
    return false;
  const char *at = path + length - end_length;
  return !strcmp (at, end) && (at == path || at[-1] == '/');
}

/* Whether TEXT is a numbered LABEL less some of its scopes, as a screen that
   lacks the room shows it.  */
static bool
is_numbered_end (const char *text, const char *label)
{
  size_t length = strlen (label), end_length = strlen (text);
  return strchr (text, '#') && length > end_length
         && label[length - end_length - 1] == ':'
         && !strcmp (label + length - end_length, text);
}

static bool
matches_name (const char *name, const struct symspec_subject *subject)
{
  return !strcmp (name, subject->symbol)
         || (subject->name && name_answers_to (subject->name, name));
}

static bool
matches_file (const struct symspec *spec,
              const struct symspec_subject *subject)
{
  /* foo.part.0 looks like a file.  */
  if (subject->name && !spec->name && !spec->line
      && matches_name (spec->file, subject))
    return true;
  return subject->place.file
         && path_ends_with (subject->place.file, spec->file);
}

bool
symspec_matches (const struct symspec *spec,
                 const struct symspec_subject *subject)
{
  if (subject->name
      && (!strcmp (spec->text, subject->label)
          || !strcmp (spec->text, subject->short_label)
          || is_numbered_end (spec->text, subject->short_label)
          || !strcmp (spec->text, subject->symbol)))
    return true;
  return (!spec->name || matches_name (spec->name, subject))
         && (!spec->line || spec->line == subject->place.line
             || spec->line == subject->declared_line)
         && (!spec->file || matches_file (spec, subject))
         && (!spec->object
             || glob_matches_object (spec->object, subject->object));
}

void
symspec_explain (const struct symspec *spec, const struct profile *profile)
{
  char *near = near_names (profile, spec->name ?: spec->text);
  char *hint = spec->file && strstr (spec->file, ".so")
                   ? xstrdup ("; for a library, write @LIBRARY")
               : near ? xasprintf ("; did you mean %s?", near)
               : spec->name && !profile->has_inlines && !profile->is_classic
                   ? xstrdup ("; if it was inlined, add --show-inlines")
                   : xstrdup ("");
  warning ("'%s' matches no function in the profile%s", spec->text, hint);
  free (hint);
  free (near);
}

index_list
symspec_functions (const struct profile *profile, const char *text)
{
  struct symspec spec = symspec_parse (text, strlen (text));
  index_list found = { 0 };
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *it = &profile->functions.items[i];
      struct symspec_subject subject = {
        .symbol = it->symbol,
        .name = it->name,
        .label = it->label,
        .short_label = it->short_label,
        .object = &profile->objects.items[it->object],
        .place = it->declared,
        .declared_line = it->first_line.line,
      };
      if (symspec_matches (&spec, &subject))
        *VECTOR_ADD (&found) = i;
    }
  /* FILE:LINE, as the summary prints it, means the functions with code there.
   */
  for (size_t i = 0; spec.line && !found.count && i < profile->locations.count;
       i++)
    {
      const struct location *at = &profile->locations.items[i];
      if (at->place.file && at->place.line == spec.line
          && (!spec.file || path_ends_with (at->place.file, spec.file)))
        *VECTOR_ADD (&found) = at->function;
    }
  if (!found.count)
    symspec_explain (&spec, profile);
  symspec_free (&spec);
  return found;
}
