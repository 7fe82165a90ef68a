/* Programs that limit their own memory, or whose profile has to grow at an
   awkward time.  */

#include "work.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum
{
  STEP = 64 << 10,
  NOBODY = 65534
};

static void
limit (int resource, rlim_t size)
{
  EXPECT (!setrlimit (resource, &(struct rlimit){ size, size }));
}

/* Print how many kilobytes can still be mapped.  */
static void
fill_up (void)
{
  long count = 0;
  setvbuf (stdout, NULL, _IONBF, 0);
  steps (3);
  while (mmap (NULL, STEP, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
               -1, 0)
         != MAP_FAILED)
    count++;
  work (0.03);
  printf ("%ld\n", count * (STEP >> 10));
}

static pthread_barrier_t barrier;

static void *
stay (void *unused)
{
  step ();
  pthread_barrier_wait (&barrier);
  for (;;)
    pause ();
  return unused;
}

static void
start_threads (void)
{
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 256 << 10);
  pthread_barrier_init (&barrier, NULL, 2);
  for (long i = strtol (scene_arguments[0], NULL, 10); i > 0; i--)
    {
      EXPECT (!pthread_create (&thread, &attributes, stay, NULL));
      pthread_barrier_wait (&barrier);
    }
}

static void
threads_then_limit (void)
{
  start_threads ();
  limit (RLIMIT_AS, 100 << 20);
  fill_up ();
}

static void
limit_then_threads (void)
{
  limit (RLIMIT_DATA, 100 << 20);
  start_threads ();
  fill_up ();
}

static void
address_limit_then_threads (void)
{
  limit (RLIMIT_AS, 100 << 20);
  start_threads ();
  fill_up ();
}

static void
lock_then_threads (void)
{
  limit (RLIMIT_MEMLOCK, 8 << 20);
  EXPECT (getuid () || !setuid (NOBODY));
  EXPECT (!mlockall (MCL_CURRENT | MCL_FUTURE));
  start_threads ();
  fill_up ();
}

static VISIBLE void descend (unsigned path, int depth);

#define BRANCH(name)                                                          \
  static VISIBLE void name (unsigned path, int depth)                         \
  {                                                                           \
    descend (path >> 1, depth - 1);                                           \
  }

BRANCH (left)
BRANCH (right)

static VISIBLE void
descend (unsigned path, int depth)
{
  if (depth)
    (path & 1 ? left : right) (path, depth);
  else
    for (int i = 0; i < 100000; i++)
      SIDE_EFFECT ();
}

/* Nearly every sample finds a new stack.  */
static void
grow (void)
{
  double start = seconds_on (CLOCK_THREAD_CPUTIME_ID);
  for (unsigned i = 0; seconds_on (CLOCK_THREAD_CPUTIME_ID) - start < 0.5; i++)
    descend (i * 2654435761U, 150);
}

static void
grow_after_failed_exec (void)
{
  EXPECT (execl ("./absent", "absent", NULL) == -1);
  grow ();
}

/* The exec fails while the file is still finished, and the thread fills it. */
static void *
fail_to_exec (void *unused)
{
  for (;;)
    {
      execl ("./absent", "absent", NULL);
      usleep (200);
    }
  return unused;
}

static void
grow_during_failed_execs (void)
{
  pthread_t thread;
  EXPECT (!pthread_create (&thread, NULL, fail_to_exec, NULL));
  grow ();
}

static void
grow_and_die (void)
{
  grow ();
  raise (SIGKILL);
}

MAIN_OF_SCENES (SCENE (threads_then_limit), SCENE (limit_then_threads),
                SCENE (address_limit_then_threads), SCENE (lock_then_threads),
                SCENE (grow_after_failed_exec),
                SCENE (grow_during_failed_execs), SCENE (grow_and_die))
