/* A user's own auditor, which says that it was loaded.  */

#include <link.h>
#include <unistd.h>

unsigned int
la_version (unsigned int version)
{
  static const char text[] = "audited\n";
  return write (STDOUT_FILENO, text, sizeof text - 1) > 0 ? version : 0;
}
