#include "gprof-multi/support/duration.h"

#include "gprof-multi/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* The nanoseconds of a longer time would not fit in 63 bits.  */
#define LONGEST 9e9

bool
parse_duration (const char *text, double *seconds)
{
  static const struct
  {
    const char *name;
    double seconds;
  } units[] = { { "", 1 },   { "us", 1e-6 }, { "ms", 1e-3 }, { "s", 1 },
                { "m", 60 }, { "min", 60 },  { "h", 3600 },  { "d", 86400 } };
  char *unit;
  double number = strtod (text, &unit);
  if (unit == text || unit != text + strspn (text, "0123456789."))
    return false;
  unit += strspn (unit, " ");
  for (size_t i = 0; i < COUNT_OF (units); i++)
    if (!strcasecmp (unit, units[i].name))
      {
        *seconds = number * units[i].seconds;
        return *seconds <= LONGEST;
      }
  return false;
}
