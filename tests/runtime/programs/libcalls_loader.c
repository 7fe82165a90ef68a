/* libcalls_loader HOW CYCLES LIBRARY...: load each library in turn, call it
   and unload it, and print how many bytes are mapped at the end.  HOW is
   "dlopen", "dlmopen", or "child" for dlopen in a forked child.  */

#include "libcalls_library.h"
#include "spend.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

VISIBLE static void
use (const char *how, const char *path, int times)
{
  void *library = strcmp (how, "dlmopen") != 0
                      ? dlopen (path, RTLD_LAZY)
                      : dlmopen (LM_ID_NEWLM, path, RTLD_LAZY);
  if (!library)
    abort ();
  function *direct = dlsym (library, "outer");
  function *chosen = dlsym (library, "indirect");
  while (times--)
    if (direct (1) != 3 || chosen (1) != 8)
      abort ();
  dlclose (library);
}

static unsigned long
mapped_bytes (void)
{
  unsigned long sum = 0;
  FILE *file = fopen ("/proc/self/maps", "r");
  for (char line[4096], *rest; fgets (line, sizeof line, file);)
    {
      sum -= strtoul (line, &rest, 16);
      sum += strtoul (rest + 1, NULL, 16);
    }
  fclose (file);
  return sum;
}

int
main (int argc, char **argv)
{
  if (!strcmp (argv[1], "child") && fork ())
    return wait (NULL) < 0;
  for (int cycles = atoi (argv[2]); cycles > 0; cycles--)
    for (int i = 3; i < argc; i++)
      use (argv[1], argv[i], i - 2);
  printf ("%lu\n", mapped_bytes ());
  return 0;
}
