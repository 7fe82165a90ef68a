/* Compiled several times over: each copy has a static function "check" with a
   cold part.  */

#ifndef ENTRY
#define ENTRY entry
#endif

int ENTRY (int value);
void complain (int value) __attribute__ ((cold));

static __attribute__ ((noinline)) int
check (int value, int unused)
{
  if (value == 12345)
    {
      complain (value);
      complain (unused);
    }
  return value + 1;
}

int
ENTRY (int value)
{
  return check (value, value * 3) + 1;
}
