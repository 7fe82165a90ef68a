#include "libmcount/store/naming.h"

#include "libmcount/base/kernel.h"

#include <fcntl.h>
#include <sys/stat.h>

#define DEFAULT_NAME "gmon.out"

static bool
uses_prefix (const struct run *the_run)
{
  return !the_run->settings.out[0] && the_run->settings.out_prefix[0];
}

static bool
has_pattern (const struct run *the_run, char letter)
{
  for (const char *at = the_run->settings.out; *at; at++)
    if (*at == '%' && *++at == letter)
      return true;
  return false;
}

static void
add_suffix (struct text *path, uint64_t number)
{
  text_add (path, ".");
  text_add_number (path, number);
}

static void
expand (const struct run *the_run, long pid, struct text *path,
        const char *pattern)
{
  for (; *pattern; pattern++)
    if (*pattern != '%' || *++pattern == '%')
      text_add_bytes (path, pattern, 1);
    else if (*pattern == 'p')
      text_add_number (path, pid);
    else if (*pattern == 'r')
      text_add_number (path, the_run->rank < 0 ? 0 : the_run->rank);
    else
      text_add (path, *pattern == 'e' ? the_run->program : the_run->host);
}

static bool
is_folder (const char *path)
{
  struct stat status = { 0 };
  return !SYSCALL (newfstatat, AT_FDCWD, path, &status, 0)
         && S_ISDIR (status.st_mode);
}

/* Make the folders along PATH.  A failure shows when the file is created.  */
static void
make_folders (char *path)
{
  for (char *at = path + 1; *at; at++)
    if (*at == '/')
      {
        *at = 0;
        SYSCALL (mkdirat, AT_FDCWD, path, 0775);
        *at = '/';
      }
}

bool
wanted_path (const struct run *the_run, long pid, struct text *path)
{
  const char *name = uses_prefix (the_run)      ? the_run->settings.out_prefix
                     : the_run->settings.out[0] ? the_run->settings.out
                                                : DEFAULT_NAME;
  if (name[0] != '/')
    text_add (path, the_run->folder);
  if (uses_prefix (the_run))
    {
      text_add (path, name);
      add_suffix (path, pid);
      return false;
    }
  expand (the_run, pid, path, name);
  if (!the_run->settings.out[0] || path->overflowed)
    return false;
  bool ends_with_slash = !*base_name (path->start);
  if (!is_folder (path->start))
    {
      if (!ends_with_slash)
        return false;
      make_folders (path->start);
    }
  text_add (path, ends_with_slash ? DEFAULT_NAME : "/" DEFAULT_NAME);
  return true;
}

static bool
wants_pid (const struct run *the_run)
{
  return uses_prefix (the_run) || has_pattern (the_run, 'p');
}

bool
descendant_path (const struct run *the_run, long pid, struct text *path)
{
  wanted_path (the_run, pid, path);
  if (!wants_pid (the_run))
    add_suffix (path, pid);
  return !has_pattern (the_run, 'e');
}

long
name_profile (const struct run *the_run, long pid, struct draft *draft,
              struct text *path)
{
  /* A pid can come twice in a run: after exec, or on another host.  */
  if (!wants_pid (the_run))
    {
      if (the_run->is_first
          && (the_run->rank <= 0 || has_pattern (the_run, 'r')))
        {
          long error = draft_replace (draft, path->start);
          if (error != -EBUSY)
            return error;
        }
      /* A run that was aimed at /dev/null must not fill /dev.  */
      long verdict = draft_judge (path->start);
      if (verdict == -EISDIR || verdict == -ENODEV)
        return verdict;
      add_suffix (path, pid);
    }
  return draft_name_freely (draft, path);
}
