#include "gprof-multi/run/module.h"

#include "gmon/settings.h"
#include "gprof-multi/run/executable.h"
#include "gprof-multi/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* No path has "." or ".." in it, for which realpath would need faccessat2.
   Older container runtimes refuse that call.  */
static char *
module_in (const char *folder, const char *below)
{
  char *path = xasprintf ("%s/%s/" MODULE_NAME, folder, below);
  char *resolved = realpath (path, NULL);
  free (path);
  return resolved;
}

/* The module of an installation whose BINDIR is now FOLDER: go up to the part
   that BINDIR shares with LIBDIR, and down the rest of LIBDIR.  */
static char *
module_beside (const char *folder)
{
  const char *bindir = BINDIR "/", *libdir = LIBDIR "/";
  size_t shared = 0;
  for (size_t i = 0; bindir[i] && bindir[i] == libdir[i]; i++)
    if (bindir[i] == '/')
      shared = i + 1;

  char *top = xstrdup (folder);
  for (const char *at = bindir + shared; *at; at++)
    if (*at == '/' && at[-1] != '/' && *top)
      *strrchr (top, '/') = 0;
  char *module = module_in (top, libdir + shared);
  free (top);
  return module;
}

static char *
find_module (void)
{
  char *folder = executable_self (), *module = NULL;
  if (folder)
    {
      *strrchr (folder, '/') = 0;
      module = module_beside (folder);
      /* In the build tree, the program's folder has the program's name.  */
      if (!module && strcmp (basename (folder), "gprof-multi") == 0)
        {
          *strrchr (folder, '/') = 0;
          module = module_in (folder, "");
        }
    }
  free (folder);
  return module ? module : module_in (LIBDIR, "");
}

static void
append_auditor (const char *auditor)
{
  const char *before = getenv ("LD_AUDIT");
  char *list = before ? xasprintf ("%s:%s", before, auditor) : NULL;
  setenv ("LD_AUDIT", list ? list : auditor, true);
  free (list);
}

static void
replace_in_auditors (const char *module)
{
  const char *given = getenv ("LD_AUDIT");
  char *list = xstrdup (given ? given : ""), *rest = list;
  unsetenv ("LD_AUDIT");
  for (char *auditor; (auditor = strsep (&rest, ":"));)
    if (*auditor && strcmp (basename (auditor), MODULE_NAME) != 0)
      append_auditor (auditor);
  append_auditor (module);
  free (list);
}

static bool
can_audit (const char *module)
{
  if (!module)
    return fail (MODULE_NAME
                 " is neither beside this program nor in %s; run 'make "
                 "install' (it is built for x86-64 and aarch64 only)",
                 LIBDIR);
  if (strchr (module, ':') || strlen (module) > LONGEST_AUDITOR)
    return fail ("%s: LD_AUDIT cannot hold a path with a colon or of over %d "
                 "bytes; install gprof-multi in another folder",
                 module, LONGEST_AUDITOR);
  return true;
}

bool
module_add_to_auditors (void)
{
  char *module = find_module ();
  bool usable = can_audit (module);
  if (module && usable)
    replace_in_auditors (module);
  free (module);
  return usable;
}
