/* Work whose calls and time a test can look for.  */

#ifndef TESTS_WORK_H
#define TESTS_WORK_H

#include "expect.h"

#include <pthread.h>

#define SHARED_WORK static __attribute__ ((unused)) VISIBLE

SHARED_WORK void
step (void)
{
  SIDE_EFFECT ();
}

SHARED_WORK void
steps (long count)
{
  while (count-- > 0)
    step ();
}

SHARED_WORK void
work (double seconds)
{
  spend (seconds);
}

SHARED_WORK void *
worker (void *unused)
{
  work (0.2);
  return unused;
}

/* Run ROUTINE in COUNT threads at once, and wait for them.  */
INVISIBLE void
in_threads (int count, void *(*routine) (void *),
            const pthread_attr_t *attributes)
{
  pthread_t threads[256];
  for (int i = 0; i < count; i++)
    EXPECT (!pthread_create (&threads[i], attributes, routine, NULL));
  for (int i = 0; i < count; i++)
    EXPECT (!pthread_join (threads[i], NULL));
}

#endif
