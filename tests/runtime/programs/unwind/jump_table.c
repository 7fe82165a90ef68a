/* A function that cannot be followed to its return, since the way leads
   through a jump table.  */

#include "harness.h"

static volatile int turn;

VISIBLE int
leaf (int number)
{
  return (number + (unsigned)turn) % 6;
}

VISIBLE int
dispatch (int number)
{
  volatile char bytes[200];
  switch (leaf (number))
    {
    case 0:
      return bytes[0] = 4;
    case 1:
      return bytes[20] = 9;
    case 2:
      return bytes[41] = 1;
    case 3:
      return bytes[97] = 7;
    case 4:
      return bytes[73] = 3;
    case 5:
      return bytes[85] = 8;
    default:
      __builtin_unreachable ();
    }
}

VISIBLE void
scenario (void)
{
  turn = dispatch (1);
}
