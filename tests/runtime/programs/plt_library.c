/* Functions whose arguments a careless trampoline would lose.  */

#include "plt_library.h"

struct quartet
count_from (long first)
{
  return (struct quartet){ { first, first + 1, first + 2, first + 3 } };
}

long double
halve (long double number)
{
  return number / 2;
}
