/* Functions that an optimizer inlines, clones, splits, and inlines into
   themselves.  */

#include <stdio.h>

static volatile int sink;

int
tiny (int n)
{
  return sink += n;
}

static int
descend (int depth)
{
  return depth ? descend (depth - 1) + sink : 0;
}

static __attribute__ ((noinline)) void
scaled (int n, int factor)
{
  for (int i = 0; i < n; i++)
    sink += factor;
}

static void
rarely (int n)
{
  if (n % 7)
    return;
  for (int i = 0; i < 3; i++)
    printf ("%d %d %d\n", n, i, sink);
  fflush (stdout);
}

void
work (int n)
{
  tiny (n);
  descend (n % 2 + 3);
  scaled (n, 3);
  rarely (n);
  rarely (n + 1);
}
