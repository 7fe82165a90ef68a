/* Many short lives, and loops that could hide from a sampler.  Each scene
   prints the seconds that first and second took by their own clocks.  */

#include "work.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* The two times, and then how many turns of spin take a second.  */
static double *totals;

static double
cpu_seconds (void)
{
  return seconds_on (CLOCK_THREAD_CPUTIME_ID);
}

/* Make TURNS short loops, and go on until the thread's clock shows END.  */
INVISIBLE void
spin (int index, double turns, double end)
{
  double start = cpu_seconds ();
  for (int turn = 0; turn < turns || (end > 0 && cpu_seconds () < end); turn++)
    for (volatile int i = 0; i < 5000; i++)
      SIDE_EFFECT ();
  totals[index] += cpu_seconds () - start;
}

static VISIBLE void
first (double turns, double end)
{
  spin (0, turns, end);
}

static VISIBLE void
second (double turns, double end)
{
  spin (1, turns, end);
}

static void *
live (void *unused)
{
  /* The page fault would otherwise come in first, after its clock is read.  */
  *(volatile double *)totals += 0;
  first (0.0005 * totals[2], 0);
  second (0.0007 * totals[2], 0);
  return unused;
}

static void
measure_turns (void)
{
  double start = cpu_seconds ();
  spin (2, 1000, 0);
  totals[2] = 1000 / (cpu_seconds () - start);
}

static int
live_in_clone (void *unused)
{
  return live (unused) != NULL;
}

static void
print_totals (void)
{
  printf ("%f %f\n", totals[0], totals[1]);
}

static void
map_totals (void)
{
  int fd = open ("totals", O_RDWR | O_CREAT, 0600);
  EXPECT (!ftruncate (fd, 3 * sizeof *totals));
  totals = mmap (NULL, 3 * sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED,
                 fd, 0);
}

static void
one_life (void)
{
  map_totals ();
  live (NULL);
}

static void
lives (void)
{
  static char stack[1 << 14];
  const char *kind = scene_arguments[0];
  map_totals ();
  measure_turns ();
  for (int i = 0; i < 800; i++)
    if (!strcmp (kind, "threads"))
      in_threads (1, live, NULL);
    else if (!strcmp (kind, "clones"))
      expect_success_of (
          clone (live_in_clone, stack + sizeof stack, SIGCHLD, NULL));
    else if (!strcmp (kind, "spawns"))
      {
        char *words[] = { own_path, "one_life", NULL };
        pid_t child;
        EXPECT (!posix_spawn (&child, own_path, NULL, NULL, words, environ));
        expect_success_of (child);
      }
    else
      {
        pid_t child = fork ();
        if (!child && !strcmp (kind, "programs"))
          execl (own_path, own_path, "one_life", NULL);
        if (!child)
          _exit (live_in_clone (NULL));
        expect_success_of (child);
      }
  print_totals ();
}

/* A fork copies the tables of these pages, and an exec or an exit frees them.
 */
static void
heavy_ends (void)
{
  const size_t size = 512 << 20;
  char *pages = mmap (NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT (pages != MAP_FAILED);
  madvise (pages, size, MADV_NOHUGEPAGE);
  pages[0] = 1;
  for (size_t at = 0; at < size; at += 4096)
    EXPECT (((volatile char *)pages)[at] <= 1);
  map_totals ();
  for (int i = 0; i < 100; i++)
    {
      pid_t child = fork ();
      if (!child && i % 2)
        execl (own_path, own_path, "one_life", NULL);
      if (!child)
        _exit (0);
      expect_success_of (child);
    }
}

static void
loop_of_one_period (void)
{
  map_totals ();
  double start = cpu_seconds ();
  for (int i = 0; i < 600; i++)
    {
      first (0, start + i * 0.001 + 0.0005);
      second (0, start + i * 0.001 + 0.001);
    }
  print_totals ();
}

static VISIBLE void
read_random (int fd)
{
  static char block[1 << 16];
  double start = cpu_seconds ();
  while (cpu_seconds () < start + 0.001)
    EXPECT (read (fd, block, sizeof block) > 0);
  totals[1] += cpu_seconds () - start;
}

/* This switches off the perf events that the thread has opened.  */
static void
withheld_events (void)
{
  int fd = open ("/dev/urandom", O_RDONLY);
  map_totals ();
  for (int i = 0; i < 200; i++)
    {
      prctl (PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0);
      first (0, cpu_seconds () + 0.0043);
      read_random (fd);
    }
  print_totals ();
}

static void
raw_mask (void)
{
  unsigned long all = -1UL, before;
  map_totals ();
  for (int i = 0; i < 2; i++)
    {
      EXPECT (!syscall (SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, 8));
      first (0, cpu_seconds () + 0.1);
      EXPECT (!syscall (SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, 8));
      second (0, cpu_seconds () + 0.1);
    }
  print_totals ();
}

static void
renamed (void)
{
  prctl (PR_SET_NAME, "early");
  work (0.1);
  prctl (PR_SET_NAME, "asleep");
  usleep (200000);
  prctl (PR_SET_NAME, "late");
  work (0.2);
}

MAIN_OF_SCENES (SCENE (lives), SCENE (heavy_ends), SCENE (one_life),
                SCENE (loop_of_one_period), SCENE (withheld_events),
                SCENE (raw_mask), SCENE (renamed))
