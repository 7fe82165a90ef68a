#include "gprof-multi/run/static_tls.h"

#include "gprof-multi/support/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TUNABLE "glibc.rtld.optional_static_tls="

enum
{
  /* glibc's default, and enough more for jemalloc.  */
  ROOM = 512 + 2048
};

/* Of several entries for one tunable, the last counts.  */
static uint64_t
room_given (const char *tunables)
{
  uint64_t room = 0;
  for (const char *at = tunables; (at = strstr (at, TUNABLE));)
    {
      at += strlen (TUNABLE);
      room = strtoull (at, NULL, 0);
    }
  return room;
}

void
static_tls_make_room (void)
{
  const char *given = getenv ("GLIBC_TUNABLES");
  if (!given)
    given = "";
  if (ROOM <= room_given (given))
    return;
  char *tunables
      = xasprintf ("%s%s" TUNABLE "%d", given, *given ? ":" : "", ROOM);
  setenv ("GLIBC_TUNABLES", tunables, true);
  free (tunables);
}
