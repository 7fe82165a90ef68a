/* Two threads that keep finding new stacks, until standard input ends.  */

#include "spend.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

VISIBLE void
wander (unsigned path)
{
  if (path < 2)
    for (int i = 0; i < 5000; i++)
      SIDE_EFFECT ();
  else if (path & 1)
    {
      wander (path / 2);
      __asm__ volatile("nop");
    }
  else
    wander (path / 2);
  SIDE_EFFECT ();
}

static void *
roam (void *seed)
{
  for (;;)
    wander ((unsigned)rand_r (seed));
  return NULL;
}

int
main (void)
{
  static unsigned seeds[] = { 1, 2 };
  pthread_t thread;
  char byte;
  wander (1);
  for (int i = 0; i < 2; i++)
    pthread_create (&thread, NULL, roam, &seeds[i]);
  return write (1, "\n", 1) != 1 || read (0, &byte, 1) != 0;
}
