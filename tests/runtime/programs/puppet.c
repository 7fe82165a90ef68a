/* A program that does what each line of its standard input says: a word and a
   number.  It answers each with its process ID and its CPU time.  */

#include "work.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>

static double amount;
static char block[1 << 20];

static void obey (void);

static void
answer (void)
{
  printf ("%d %f\n", (int)getpid (), seconds_on (CLOCK_PROCESS_CPUTIME_ID));
  fflush (stdout);
}

#define UNTIL_SPENT                                                           \
  for (double end = seconds_on (CLOCK_THREAD_CPUTIME_ID) + amount;            \
       seconds_on (CLOCK_THREAD_CPUTIME_ID) < end;)

static VISIBLE void
first (void)
{
  work (amount);
}

static VISIBLE void
second (void)
{
  work (amount);
}

static VISIBLE void
count (void)
{
  steps ((long)amount);
}

static VISIBLE void
nap (void)
{
  EXPECT (!usleep ((useconds_t)(amount * 1e6)));
}

static VISIBLE void *
helper (void *unused)
{
  EXPECT (!prctl (PR_SET_NAME, "helper"));
  work (amount);
  return unused;
}

static void
threads (void)
{
  in_threads (2, helper, NULL);
}

static void *
brief_helper (void *unused)
{
  work (0.0003);
  return unused;
}

static void
brief_threads (void)
{
  for (int i = 0; i < (int)amount; i++)
    in_threads (1, brief_helper, NULL);
}

static VISIBLE void *
idler (void *unused)
{
  pause ();
  return unused;
}

static void
idle_threads (void)
{
  pthread_t thread;
  for (int i = 0; i < (int)amount; i++)
    EXPECT (!pthread_create (&thread, NULL, idler, NULL));
}

static void *
successor (void *unused)
{
  answer ();
  obey ();
  return unused;
}

/* The first thread exits, and another takes the orders.  */
static void
hand_over (void)
{
  pthread_t thread;
  EXPECT (!pthread_create (&thread, NULL, successor, NULL));
  pthread_exit (NULL);
}

/* The child takes the orders until it is told to quit.  */
static void
child (void)
{
  pid_t pid = fork ();
  if (pid)
    expect_success_of (pid);
}

static void
quit (void)
{
  exit ((int)amount);
}

static void
execute (void)
{
  EXPECT (!execl (own_path, own_path, "again", NULL));
}

#ifndef STATIC
static void *plugin;

static void
load (void)
{
  char name[32];
  snprintf (name, sizeof name, "./libplugin%d.so", (int)amount);
  EXPECT (!plugin || !dlclose (plugin));
  plugin = dlopen (name, RTLD_NOW);
  EXPECT (plugin != NULL);
}

static VISIBLE void
call (void)
{
  ((void (*) (void *, double))dlsym (plugin, "plugin_entry")) (NULL, amount);
}
#endif

/* Its frame is larger than any copy of the stack.  */
static VISIBLE void
large_frame (void)
{
  char room[100 << 10];
  memset (room, 1, sizeof room);
  __asm__ volatile("" : : "r"(room) : "memory");
  work (amount);
}

/* It leaves pages of the stack untouched.  */
static VISIBLE void
unused_frame (void)
{
  char room[40 << 10];
  __asm__ volatile("" : : "r"(room) : "memory");
  work (amount);
}

/* A signal would end these calls early.  */
static VISIBLE void
draw (void)
{
  int zeros = open ("/dev/zero", O_RDONLY);
  UNTIL_SPENT
  EXPECT (read (zeros, block, sizeof block) == sizeof block);
  close (zeros);
}

static VISIBLE void
await (void)
{
  struct epoll_event event;
  int set = epoll_create1 (0);
  for (int i = 0; i < (int)amount; i++)
    {
      work (0.0002);
      EXPECT (epoll_wait (set, &event, 1, 1) == 0);
    }
  close (set);
}

static VISIBLE void
touch (void)
{
  UNTIL_SPENT
  {
    volatile char *pages = mmap (NULL, sizeof block, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; at < sizeof block; at += 4096)
      pages[at] = 1;
    EXPECT (!munmap ((void *)pages, sizeof block));
  }
}

static void
hide (void)
{
  EXPECT (!prctl (PR_SET_DUMPABLE, 0));
}

static const struct scene orders[]
    = { SCENE (first),        SCENE (second),    SCENE (count),
        SCENE (nap),          SCENE (threads),   SCENE (brief_threads),
        SCENE (idle_threads), SCENE (hand_over), SCENE (child),
        SCENE (quit),         SCENE (execute),   SCENE (large_frame),
        SCENE (unused_frame), SCENE (draw),      SCENE (await),
        SCENE (touch),        SCENE (hide),
#ifndef STATIC
        SCENE (load),         SCENE (call),
#endif
        { NULL, NULL } };

static VISIBLE void
obey (void)
{
  /* The test sends a line only when the last has been answered.  */
  for (char line[64]; fgets (line, sizeof line, stdin); answer ())
    {
      const struct scene *order = orders;
      size_t length = strcspn (line, " \n");
      amount = strtod (line + length, NULL);
      line[length] = 0;
      while (order->name && strcmp (order->name, line) != 0)
        order++;
      EXPECT (order->name != NULL);
      order->play ();
    }
  exit (0);
}

int
main (int argc, char **argv)
{
  (void)argc;
  own_path = argv[0];
  /* Where Yama is on, this lets a sibling read the stacks.  */
  prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  answer ();
  obey ();
}
