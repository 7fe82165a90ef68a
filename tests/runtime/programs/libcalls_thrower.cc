/* Throws through a library's function, and from libstdc++'s own.  */

extern "C"
{
#include "libcalls_library.h"
}

#include <stdexcept>
#include <string>

static void
fail ()
{
  (void)std::string ().substr (1);
}

int
main ()
{
  int caught = 0;
  for (int i = 0; i < 5; i++)
    try
      {
        call_back (fail);
      }
    catch (const std::out_of_range &)
      {
        caught++;
      }
  return caught != 5;
}
