/* Frames of every shape that a compiler makes, each with a call below it.  */

#include "harness.h"

#include <alloca.h>
#include <stdarg.h>
#include <stdlib.h>

static volatile int three = 3;

VISIBLE int
leaf (int number)
{
  return number * three;
}

VISIBLE int
many_arguments (int a, int b, int c, int d, int e, int f, int g, int h, int i)
{
  return leaf (a + b + c + d) + leaf (e + f + g + h + i);
}

VISIBLE int
variadic (int count, ...)
{
  va_list list;
  int sum = 0;
  va_start (list, count);
  while (count--)
    sum += leaf (va_arg (list, int));
  va_end (list);
  return sum;
}

VISIBLE int
grows (int size)
{
  char *space = alloca (size * 16);
  ESCAPE (space);
  return leaf (size) + 1;
}

/* Realigning a frame that also grows takes a DWARF expression with gcc.  */
VISIBLE int
realigned (int size)
{
  _Alignas(64) char fixed[64];
  char varying[size];
  ESCAPE (fixed);
  ESCAPE (varying);
  return many_arguments (size, 2, 3, 4, 5, 6, 7, 8, 9) + 1;
}

VISIBLE int
large (int number)
{
  char space[300000];
  ESCAPE (space);
  return leaf (number) + 1;
}

VISIBLE int
returns_early (int number)
{
  if (number < 0)
    abort ();
  if (number == 0)
    return 0;
  int sum = leaf (number);
  return sum + leaf (sum) + leaf (number);
}

VISIBLE void
scenario (void)
{
  many_arguments (1, 2, 3, 4, 5, 6, 7, 8, 9);
  variadic (2, 5, 6);
  grows (three);
  realigned (three);
  large (three);
  returns_early (0);
  returns_early (three);
  SIDE_EFFECT ();
}
