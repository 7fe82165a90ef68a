/* A program with a thread, a plugin and a child, in which a memory checker
   finds no fault unless it is given an argument.  */

#include "plugin.h"
#include "work.h"

static void *
count (void *unused)
{
  steps (1000);
  return unused;
}

int
main (int argc, char **argv)
{
  in_threads (2, count, NULL);
  use_plugin (dlopen ("./plugin.so", RTLD_NOW), 1, 0);
  pid_t child = fork ();
  if (!child)
    exit (0);
  expect_success_of (child);
  volatile char *bytes = malloc (8);
  bytes[argv[1] ? argc + 6 : 0] = 1;
  free ((void *)bytes);
}
