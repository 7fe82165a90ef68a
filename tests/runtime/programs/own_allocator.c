/* Prints how often its allocator was called, with a thread and a fork.  */

#include "work.h"

static char arena[1 << 22] __attribute__ ((aligned (16)));
static size_t used;
static int requests;

void *
malloc (size_t size)
{
  requests++;
  size = (size + 31) & ~(size_t)15;
  return arena + __atomic_fetch_add (&used, size, __ATOMIC_RELAXED);
}

void *
calloc (size_t nmemb, size_t size)
{
  return malloc (nmemb * size + 1);
}

void *
realloc (void *ptr, size_t size)
{
  return ptr ? memmove (malloc (size), ptr, size) : malloc (size);
}

void
free (void *ptr)
{
  (void)ptr;
}

int
main (void)
{
  in_threads (1, worker, NULL);
  pid_t child = fork ();
  if (!child)
    _exit (0);
  expect_success_of (child);
  printf ("%d\n", requests);
  return 0;
}
