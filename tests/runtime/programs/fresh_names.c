/* fresh_names COUNT: load and unload plugin.so under COUNT new names, and
   print the CPU seconds of the first and of the last tenth.  */

#include "plugin.h"

int
main (int argc, char **argv)
{
  EXPECT (argc == 2);
  long tenth = strtol (argv[1], NULL, 10) / 10;
  for (int part = 0; part < 10; part++)
    {
      double start = seconds_on (CLOCK_THREAD_CPUTIME_ID);
      for (long i = 0; i < tenth; i++)
        {
          char name[64];
          snprintf (name, sizeof name, "./plugin-%d-%ld.so", part, i);
          EXPECT (!link ("plugin.so", name));
          use_plugin (dlopen (name, RTLD_NOW), 1, 0);
          EXPECT (!unlink (name));
        }
      if (part == 0 || part == 9)
        printf ("%f\n", seconds_on (CLOCK_THREAD_CPUTIME_ID) - start);
    }
}
