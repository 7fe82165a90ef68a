/* Load libblock20.so up to libblock59.so, and use each one's TLS, in this
   thread and in a new one.  */

#include "work.h"

#include <dlfcn.h>

static void *
touch_all (void *unused)
{
  for (int i = 20; i < 60; i++)
    {
      char name[32];
      snprintf (name, sizeof name, "./libblock%d.so", i);
      void *library = dlopen (name, RTLD_NOW | RTLD_DEEPBIND);
      EXPECT (library != NULL);
      EXPECT (((int (*) (void))dlsym (library, "touch_block")) () == 1);
      step ();
    }
  return unused;
}

int
main (void)
{
  touch_all (NULL);
  in_threads (1, touch_all, NULL);
}
