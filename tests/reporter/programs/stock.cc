/* Lines for made-up profiles to point at; it never runs.  The tests find a
   line by its comment.  */

#include <algorithm>

namespace shop
{
volatile int shelf[100];

__attribute__ ((noinline)) int
weigh (int item)
{
  return shelf[item % 100] * 3; /* weighing */
}

__attribute__ ((always_inline)) inline int
price (int item)
{
  return weigh (item) + 7; /* pricing */
}

__attribute__ ((noinline)) int
count (int items)
{
  int sum = weigh (items); /* first */
  if (items > 3)
    sum += count (items - 3); /* again */
  sum *= price (items + 1);   /* second */
  return sum;
}

__attribute__ ((noinline)) bool
has (const int *begin, const int *end, int item)
{
  return std::find (begin, end, item) != end; /* searching */
}
}

int
main (int argc, char **)
{
  return shop::count (argc) + 1; /* counting */
}
