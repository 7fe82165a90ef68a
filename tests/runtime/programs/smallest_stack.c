/* Print how much of the smallest stack is left for a thread to use.  */

#include <limits.h>
#include <pthread.h>
#include <stdio.h>

static void *
measure (void *left)
{
  pthread_attr_t attributes;
  void *bottom;
  size_t size;
  pthread_getattr_np (pthread_self (), &attributes);
  pthread_attr_getstack (&attributes, &bottom, &size);
  *(long *)left = (char *)&size - (char *)bottom;
  return NULL;
}

int
main (void)
{
  pthread_attr_t attributes;
  pthread_t thread;
  long left;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, PTHREAD_STACK_MIN);
  if (pthread_create (&thread, &attributes, measure, &left) != 0)
    return 1;
  pthread_join (thread, NULL);
  printf ("%ld\n", left);
  return 0;
}
