/* load_plugins COUNT: load and unload plugin.so under COUNT new names.  */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  for (long i = argc > 1 ? strtol (argv[1], NULL, 10) : 0; i > 0; i--)
    {
      char name[40];
      snprintf (name, sizeof name, "./plugin-%ld.so", i);
      void *plugin = link ("plugin.so", name) ? NULL : dlopen (name, RTLD_NOW);
      if (!plugin || dlclose (plugin) || unlink (name))
        return 1;
    }
}
