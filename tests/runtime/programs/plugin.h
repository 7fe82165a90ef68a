/* Using the library made from plugin.c.  */

#ifndef TESTS_PLUGIN_H
#define TESTS_PLUGIN_H

#include "expect.h"

#include <dlfcn.h>

typedef void plugin_function (void (*back) (void), double seconds);

/* Call the entry of HANDLE so many TIMES, and unload it.  */
static __attribute__ ((unused)) VISIBLE void
use_plugin (void *handle, int times, double seconds)
{
  EXPECT (handle != NULL);
  plugin_function *entry = (plugin_function *)dlsym (handle, "plugin_entry");
  while (times-- > 0)
    entry (NULL, seconds);
  EXPECT (!dlclose (handle));
}

#endif
