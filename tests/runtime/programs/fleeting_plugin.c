/* Use plugin.so from a file that does not outlive the process.  */

#include "plugin.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

static void
copy_to (int copy)
{
  int original = open ("plugin.so", O_RDONLY);
  EXPECT (copy >= 0 && sendfile (copy, original, NULL, 1 << 30) > 0);
}

static void
use_and_die (void *handle)
{
  EXPECT (handle != NULL);
  ((plugin_function *)dlsym (handle, "plugin_entry")) (NULL, 0);
  raise (SIGKILL);
}

static void
from_memory (void)
{
  char path[32];
  int file = memfd_create ("plugin", 0);
  copy_to (file);
  snprintf (path, sizeof path, "/proc/self/fd/%d", file);
  use_and_die (dlopen (path, RTLD_NOW));
}

static void
unpacked (void)
{
  /* The dates of files lag by up to a tick of the kernel's.  */
  spend (0.02);
  copy_to (creat ("unpacked.so", 0700));
  void *handle = dlopen ("./unpacked.so", RTLD_NOW);
  EXPECT (!unlink ("unpacked.so"));
  use_and_die (handle);
}

static void
removed (void)
{
  void *handle = dlopen ("./plugin.so", RTLD_NOW);
  EXPECT (!unlink ("plugin.so"));
  use_plugin (handle, 1, 0);
}

MAIN_OF_SCENES (SCENE (from_memory), SCENE (unpacked), SCENE (removed))
