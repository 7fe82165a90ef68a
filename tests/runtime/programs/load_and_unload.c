/* Libraries that are linked, loaded, unloaded and loaded again.  */

#include "plugin.h"
#include "work.h"

plugin_function plugin_entry;

static void
in_turn (void)
{
  double seconds = scene_arguments[0] ? strtod (scene_arguments[0], NULL) : 0;
  plugin_entry (step, seconds);
  use_plugin (dlopen ("./one.so", RTLD_NOW), 2, seconds);
  use_plugin (dlopen ("./two.so", RTLD_LAZY | RTLD_DEEPBIND), 3, seconds);
  use_plugin (dlopen ("./one.so", RTLD_LAZY), 2, 0);
}

static void
new_namespace (void)
{
  for (int i = 0; i < 2; i++)
    use_plugin (dlmopen (LM_ID_NEWLM, "./one.so", RTLD_NOW), 2, 0.05);
  work (0.1);
}

static void
many_times (void)
{
  for (int i = 0; i < 3000; i++)
    use_plugin (dlopen (i % 2 ? "./one.so" : "./two.so", RTLD_NOW), 1, 0);
}

static void
from_elsewhere (void)
{
  void *handle = dlopen ("./one.so", RTLD_NOW);
  EXPECT (!chdir ("/"));
  use_plugin (handle, 1, 0);
}

MAIN_OF_SCENES (SCENE (in_turn), SCENE (new_namespace), SCENE (many_times),
                SCENE (from_elsewhere))
