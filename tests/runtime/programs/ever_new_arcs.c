/* Threads that keep finding new arcs and stacks.  Each call of a branch makes
   one of the next, so their counts must agree.  Usage: tangle [ROUNDS].  */

#include "work.h"

static long rounds = -1;

static void descend (unsigned path, int depth);

#define BRANCH(name)                                                          \
  static VISIBLE void name (unsigned path, int depth)                         \
  {                                                                           \
    descend (path >> 2, depth - 1);                                           \
    SIDE_EFFECT ();                                                           \
  }

BRANCH (north)
BRANCH (east)
BRANCH (south)
BRANCH (west)

static VISIBLE void
descend (unsigned path, int depth)
{
  static void (*const branches[]) (unsigned, int)
      = { north, east, south, west };
  if (depth)
    branches[path & 3](path, depth);
  else
    step ();
}

static VISIBLE void *
wander (void *unused)
{
  for (long round = 0; round != rounds; round++)
    descend ((unsigned)round * 2654435761U, 16);
  return unused;
}

int
main (int argc, char **argv)
{
  if (argc > 1)
    rounds = strtol (argv[1], NULL, 10);
  say_ready ();
  in_threads (3, wander, NULL);
  return 0;
}
