// An exception that passes a destructor on its way.

#include "harness.h"

extern "C" VISIBLE void
clean_up ()
{
  SIDE_EFFECT ();
}

extern "C" VISIBLE void
thrower ()
{
  throw 1;
}

struct guard
{
  __attribute__ ((always_inline)) ~guard () { clean_up (); }
};

extern "C" VISIBLE void
guarded ()
{
  guard it;
  thrower ();
}

VISIBLE void
scenario ()
{
  try
    {
      guarded ();
    }
  catch (int)
    {
      SIDE_EFFECT ();
    }
}
