#include "gprof-multi/load/source_files.h"

#include "gprof-multi/object/short_name.h"
#include "gprof-multi/object/source_check.h"
#include "gprof-multi/support/escape.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  TAB_WIDTH = 8
};

/* The debug data could name a device or a pipe.  */
static bool
is_readable (const char *path)
{
  struct stat status;
  return stat (path, &status) == 0 && S_ISREG (status.st_mode)
         && access (path, R_OK) == 0;
}

/* PATH itself, or the longest end of it that is in one of FOLDERS or in the
   current one.  NULL if there is none.  */
static char *
find_source (const char *path, const string_list *folders)
{
  if (is_readable (path))
    return xstrdup (path);
  for (size_t i = 0; i <= folders->count; i++)
    for (const char *end = path; end; end = strchr (end + 1, '/'))
      {
        char *moved
            = xasprintf ("%s/%s", i < folders->count ? folders->items[i] : ".",
                         end + (*end == '/'));
        if (is_readable (moved))
          return moved;
        free (moved);
        if (!*end)
          break;
      }
  return NULL;
}

/* Whether TEXT has the name of FUNCTION, but not where that was declared.  */
static bool
has_moved (const struct function *function, const struct text_lines *text)
{
  const char *own = own_name (function->short_name);
  char *name = xasprintf ("%.*s", (int)strcspn (own, ".@"), own);
  size_t line = function->declared.line;
  bool is_elsewhere = false;
  if (line
      && (line > text->lines.count
          || !strcasestr (text->lines.items[line - 1], name)))
    for (size_t i = 0; i < text->lines.count && !is_elsewhere; i++)
      is_elsewhere = strcasestr (text->lines.items[i], name);
  free (name);
  return is_elsewhere;
}

/* Most builds keep no checksum of their sources, and a later time alone may
   come from a copy or a checkout.  A function that has moved settles it.  */
static bool
any_has_moved (const struct profile *profile, const char *path,
               const struct text_lines *text)
{
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      if (function->declared.file && !strcmp (function->declared.file, path)
          && has_moved (function, text))
        return true;
    }
  return false;
}

/* A copy of the object may be younger than the run, but the build is not.  */
static uint64_t
build_time (const struct profile *profile, uint32_t object)
{
  uint64_t built = profile->objects.items[object].modified_ns;
  uint64_t started = profile->start_ns;
  return built && (!started || built < started) ? built : started;
}

static void
read_source (struct source_file *file, const struct source_files *files,
             uint32_t object, struct source_place place)
{
  char *found = find_source (place.file, files->folders);
  file->trouble
      = "cannot find this source; give its folder with --directory-path";
  if (found && text_lines_read (&file->text, found))
    {
      enum source_change change = source_change (
          found, place.md5, build_time (files->profile, object));
      file->is_usable
          = change == SOURCE_UNCHANGED
            || (change == SOURCE_NEWER
                && !any_has_moved (files->profile, place.file, &file->text));
      file->trouble
          = !file->is_usable
                ? "has changed since it was built, so its text is left out"
            : change == SOURCE_NEWER
                ? "is newer than its build, so its lines may have moved"
                : NULL;
    }
  if (!file->is_usable)
    file->text.lines.count = 0;
  free (found);
}

const struct source_file *
source_file_of (struct source_files *files, uint32_t object,
                struct source_place place)
{
  uint32_t fresh = (uint32_t)files->files.count;
  uint32_t index
      = map_intern (&files->index, hash_string (place.file), object, fresh);
  if (index == fresh)
    {
      struct source_file *file = xcalloc (1, sizeof *file);
      read_source (file, files, object, place);
      *VECTOR_ADD (&files->files) = file;
    }
  return files->files.items[index];
}

static const char *
raw_line (const struct source_file *file, size_t number)
{
  return number && number <= file->text.lines.count
             ? file->text.lines.items[number - 1]
             : "";
}

char *
source_line (const struct source_file *file, uint32_t number)
{
  const char *line = raw_line (file, number);
  char *spaced = xcalloc (strlen (line) + 1, TAB_WIDTH), *to = spaced;
  for (; *line; line++)
    if (*line != '\t' && *line != '\f')
      *to++ = *line;
    else
      do
        *to++ = ' ';
      while ((to - spaced) % TAB_WIDTH);
  char *printable = escape_text (spaced, "");
  free (spaced);
  return printable;
}

static size_t
indentation (const char *line)
{
  size_t width = 0;
  for (; *line == ' ' || *line == '\t'; line++)
    width += *line == ' ' ? 1 : TAB_WIDTH - width % TAB_WIDTH;
  return width;
}

uint32_t
source_function_end (const struct source_file *file, uint32_t first,
                     uint32_t last)
{
  size_t base = indentation (raw_line (file, first));
  for (uint32_t at = last; at <= file->text.lines.count; at++)
    {
      const char *line = raw_line (file, at);
      const char *word = line + strspn (line, " \t");
      if (indentation (line) > base && *word)
        last = at;
      else if (*word == '}' || !strncasecmp (word, "end", strlen ("end")))
        return indentation (line) == base ? at : last;
      else if (at > last && *word && !strchr ("#{", *word))
        break;
    }
  return last;
}

void
source_files_free (struct source_files *files)
{
  for (size_t i = 0; i < files->files.count; i++)
    {
      text_lines_free (&files->files.items[i]->text);
      free (files->files.items[i]);
    }
  free (files->files.items);
  map_free (&files->index);
}
