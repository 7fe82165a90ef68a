/* More than the runtime has room for.  */

#include "work.h"

static VISIBLE void
descend (long depth)
{
  if (depth)
    descend (depth - 1);
  else
    work (0.2);
  SIDE_EFFECT ();
}

static void
deep_stack (void)
{
  descend (100000);
}

enum
{
  THREADS = 1500
};

static pthread_barrier_t all_named;

static VISIBLE void *
take_new_name (void *number)
{
  char name[16];
  snprintf (name, sizeof name, "thread %d", (int)(long)number);
  EXPECT (!pthread_setname_np (pthread_self (), name));
  step ();
  pthread_barrier_wait (&all_named);
  usleep (500000);
  return NULL;
}

static void
many_threads (void)
{
  static pthread_t threads[THREADS];
  pthread_attr_t small;
  pthread_attr_init (&small);
  pthread_attr_setstacksize (&small, 128 << 10);
  pthread_barrier_init (&all_named, NULL, THREADS);
  for (long i = 0; i < THREADS; i++)
    EXPECT (!pthread_create (&threads[i], &small, take_new_name, (void *)i));
  for (long i = 0; i < THREADS; i++)
    EXPECT (!pthread_join (threads[i], NULL));
}

static void
plain_work (void)
{
  work (0.1);
}

MAIN_OF_SCENES (SCENE (deep_stack), SCENE (many_threads), SCENE (plain_work))
