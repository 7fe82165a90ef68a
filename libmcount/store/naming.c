#include "libmcount/store/naming.h"

#include "libmcount/base/kernel.h"
#include "libmcount/state/run.h"

static bool
uses_prefix (void)
{
  return !run.settings.out[0] && run.settings.out_prefix[0];
}

static bool
has_pattern (char letter)
{
  for (const char *at = run.settings.out; *at; at++)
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
expand (struct text *path, const char *pattern)
{
  for (; *pattern; pattern++)
    if (*pattern != '%' || *++pattern == '%')
      text_add_bytes (path, pattern, 1);
    else if (*pattern == 'p')
      text_add_number (path, process_id ());
    else if (*pattern == 'r')
      text_add_number (path, run.rank < 0 ? 0 : run.rank);
    else
      text_add (path, *pattern == 'e' ? run.program : run.host);
}

void
wanted_path (struct text *path)
{
  const char *name = uses_prefix ()        ? run.settings.out_prefix
                     : run.settings.out[0] ? run.settings.out
                                           : "gmon.out";
  if (name[0] != '/')
    text_add (path, run.folder);
  if (uses_prefix ())
    {
      text_add (path, name);
      add_suffix (path, process_id ());
    }
  else
    expand (path, name);
}

long
name_profile (struct draft *draft, struct text *path)
{
  /* A pid can come twice in a run: after exec, or on another host.  */
  if (!uses_prefix () && !has_pattern ('p'))
    {
      if (run.is_first && (run.rank <= 0 || has_pattern ('r')))
        {
          long error = draft_replace (draft, path->start);
          if (error != -EBUSY)
            return error;
        }
      /* A run that was aimed at /dev/null must not fill /dev.  */
      long verdict = draft_judge (path->start);
      if (verdict == -EISDIR || verdict == -ENODEV)
        return verdict;
      add_suffix (path, process_id ());
    }
  size_t stem = path->length;
  for (uint64_t number = 1; !path->overflowed; number++)
    {
      long error = draft_name (draft, path->start);
      if (error != -EEXIST)
        return error;
      text_cut (path, stem);
      add_suffix (path, number);
    }
  return -ENAMETOOLONG;
}
