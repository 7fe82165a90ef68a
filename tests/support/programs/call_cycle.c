/* A cycle, a function that calls itself, a static one and one never called. */

#define APART __attribute__ ((noinline))

static volatile unsigned long sink;

void odd (int depth);

APART static void
leaf (void)
{
  for (int i = 0; i < 400000; i++)
    sink++;
}

APART void
even (int depth)
{
  leaf ();
  if (depth)
    odd (depth - 1);
  sink++;
}

APART void
odd (int depth)
{
  even (depth - 1);
  sink++;
}

APART void
descend (int depth)
{
  if (depth)
    descend (depth - 1);
  leaf ();
  sink++;
}

APART void
idle (void)
{
  leaf ();
  sink++;
}

int
main (void)
{
  odd (9);
  odd (9);
  descend (7);
  return 0;
}
