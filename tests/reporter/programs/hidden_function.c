/* A library with a static function between two exported ones.  It needs no
   header, so that it compiles for any CPU.  */

#ifndef HIDDEN
#define HIDDEN hidden_step
#endif

int first (int count);
int last (int count);
int imported (int count);

volatile int sink;

static inline __attribute__ ((always_inline)) void
innermost (int value)
{
  sink ^= value;
}

static inline __attribute__ ((always_inline)) void
middle (int count)
{
  for (int i = 0; i < count; i++)
    innermost (i);
}

int
first (int count)
{
  return imported (count) + 1;
}

static __attribute__ ((noinline)) int
HIDDEN (int count)
{
  middle (count);
  return sink;
}

int
last (int count)
{
  return HIDDEN (count) + first (count);
}
