/* An exception that passes a destructor on its way out.  */

#include "spend.h"

#include <stdexcept>

static VISIBLE void
tidy_up ()
{
  SIDE_EFFECT ();
}

static VISIBLE void
give_up ()
{
  struct guard
  {
    ~guard () { tidy_up (); }
  } guard;
  throw std::runtime_error ("as planned");
}

extern "C" VISIBLE int
throw_and_catch (int times)
{
  int caught = 0;
  while (times-- > 0)
    try
      {
        give_up ();
      }
    catch (const std::runtime_error &)
      {
        caught++;
      }
  return caught;
}
