#include "gprof-multi/gprof/symspec.h"

#include "gprof-multi/model/globs.h"
#include "gprof-multi/support/lines.h"
#include "gprof-multi/support/prefix.h"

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

/* Whether TEXT begins with parameters, after any ABI tags and template
   arguments.  */
static bool
leads_to_parameters (const char *text)
{
  for (int depth = 0; *text && (depth || strchr ("[<", *text)); text++)
    depth += !!strchr ("[<", *text) - !!strchr ("]>", *text);
  return *text == '(';
}

/* Whether NAME is the demangled FULL without the type of its result and
   without what leads_to_parameters passes over.  */
static bool
is_short_for (const char *name, const char *full)
{
  int depth = 0;
  for (const char *at = full; *at; at++)
    {
      const char *rest = at == full || (!depth && at[-1] == ' ')
                             ? past_prefix (at, name)
                             : NULL;
      if (rest && leads_to_parameters (rest))
        return true;
      depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    }
  return false;
}

static bool
matches_name (const char *name, const struct symspec_subject *subject)
{
  return !strcmp (name, subject->symbol)
         || (subject->name
             && (!strcmp (name, subject->name)
                 || is_short_for (name, subject->name)));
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
          || !strcmp (spec->text, subject->symbol)))
    return true;
  return (!spec->name || matches_name (spec->name, subject))
         && (!spec->line || spec->line == subject->place.line
             || spec->line == subject->declared_line)
         && (!spec->file || matches_file (spec, subject))
         && (!spec->object
             || glob_matches_object (spec->object, subject->object));
}
