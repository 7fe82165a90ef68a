#include "gprof-multi/object/advice.h"

#include "gprof-multi/support/command.h"
#include "gprof-multi/support/memory.h"
#include "gprof-multi/support/prefix.h"

#include <stdlib.h>

#define GIVE_FOLDER "with --object-path"

/* The first word that COMMAND prints, as a new string, or NULL.  */
static char *
first_word (const char *const command[])
{
  char *text = command_output (command);
  size_t length = text ? strcspn (text, ":, \n") : 0;
  char *word = length ? xasprintf ("%.*s", (int)length, text) : NULL;
  free (text);
  return word;
}

/* dpkg-query would take ten times as long as this search of its lists.  They
   have some files in /usr/lib under their older paths in /lib.  */
static char *
debian_package_of (const char *path)
{
  const char *older
      = past_prefix (path, "/usr/") ? path + strlen ("/usr") : path;
  char *list = first_word (
      (const char *[]){ "grep", "-rlFx", "--include=*.list", "-e", path, "-e",
                        older, "/var/lib/dpkg/info", NULL });
  if (!list)
    return NULL;
  /* That is PACKAGE.list, or PACKAGE where :ARCHITECTURE.list followed.  */
  char *suffix = strrchr (list, '.');
  if (suffix && !strcmp (suffix, ".list"))
    *suffix = '\0';
  char *package = xstrdup (basename (list));
  free (list);
  return package;
}

/* glibc and Python have debug packages in the main archive.  */
static char *
debian_advice (const char *package)
{
  const char *python = past_prefix (package, "lib");
  python = past_prefix (python ? python : package, "python3.");
  if (!strcmp (package, "libc6"))
    return xstrdup ("install libc6-dbg");
  if (python)
    return xasprintf ("install python3.%.*s-dbg",
                      (int)strspn (python, "0123456789"), python);
  return xasprintf ("install %s-dbgsym, or set DEBUGINFOD_URLS", package);
}

static char *
package_advice (const char *path)
{
  char *package, *advice = NULL;
  if ((package = debian_package_of (path)))
    advice = debian_advice (package);
  else if ((package = first_word (
                (const char *[]){ "rpm", "--query", "--queryformat",
                                  "%{NAME}\n", "--file", path, NULL })))
    advice
        = xasprintf ("install %s-debuginfo, or set DEBUGINFOD_URLS", package);
  else if ((package = first_word ((const char *[]){
                "pacman", "--query", "--quiet", "--owns", path, NULL })))
    advice = xasprintf ("install %s-debug, or set DEBUGINFOD_URLS", package);
  free (package);
  return advice;
}

char *
advice_for_names (const char *path)
{
  char *real = realpath (path, NULL);
  if (!real)
    return xstrdup ("give the folder of a copy " GIVE_FOLDER);
  bool is_published = strstr (real, "/site-packages/")
                      || strstr (real, "conda") || strstr (real, "/envs/");
  bool is_system = past_prefix (real, "/usr/") || past_prefix (real, "/lib")
                   || past_prefix (real, "/bin/")
                   || past_prefix (real, "/sbin/")
                   || past_prefix (real, "/opt/");
  char *advice = is_system ? package_advice (real) : NULL;
  free (real);
  if (advice)
    return advice;
  return xstrdup (
      is_published
          ? "build it from source, or give its publisher's debug file's "
            "folder " GIVE_FOLDER
          : "do not strip it, or give its debug file's folder " GIVE_FOLDER);
}
