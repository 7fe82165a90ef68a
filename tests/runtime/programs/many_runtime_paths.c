/* A short life that takes the runtime down as many of its paths as it can, and
   prints all that it can see of them.  */

#include "expect.h"

#include <dlfcn.h>
#include <errno.h>
#include <gmon-multi.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>

static volatile sig_atomic_t handled[NSIG];
static char own_stack[64 << 10];

static VISIBLE void
step (void)
{
  SIDE_EFFECT ();
}

static void
on_signal (int number)
{
  handled[number]++;
}

static void
show (const char *where)
{
  static const int numbers[] = { SIGURG, SIGBUS, SIGUSR1, SIGUSR2, SIGTERM };
  sigset_t mask;
  stack_t stack;
  EXPECT (!sigprocmask (SIG_BLOCK, NULL, &mask));
  EXPECT (!sigaltstack (NULL, &stack));
  int free_descriptor = dup (0);
  close (free_descriptor);
  printf ("%s: descriptor %d, stack of %zu", where, free_descriptor,
          stack.ss_size);
  for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
    {
      struct sigaction action;
      EXPECT (!sigaction (numbers[i], NULL, &action));
      printf (", signal %d: %d %d %d", numbers[i], handled[numbers[i]],
              sigismember (&mask, numbers[i]), action.sa_handler != SIG_DFL);
    }
  puts ("");
  fflush (stdout);
}

static void
change_mask (int how, int number)
{
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, number);
  EXPECT (!pthread_sigmask (how, &set, NULL));
}

static void
use_signals (void)
{
  struct sigaction action = { .sa_handler = on_signal };
  stack_t stack = { own_stack, 0, sizeof own_stack };
  change_mask (SIG_BLOCK, SIGTERM);
  EXPECT (!sigaltstack (&stack, NULL));
  EXPECT (!sigaction (SIGURG, &action, NULL));
  EXPECT (!sigaction (SIGUSR2, &action, NULL));
  sigfillset (&action.sa_mask);
  EXPECT (!sigaction (SIGUSR1, &action, NULL));
  /* Not SIGURG, which could merge with a sample.  The second turns recording
     on again.  */
  raise (SIGUSR2);
  change_mask (SIG_BLOCK, SIGUSR2);
  raise (SIGUSR2);
  show ("blocked");
  change_mask (SIG_UNBLOCK, SIGUSR2);
  raise (SIGUSR1);
  change_mask (SIG_BLOCK, SIGBUS);
}

static VISIBLE void *
work (void *name)
{
  errno = EDOM;
  step ();
  EXPECT (errno == EDOM);
  show (name);
  return NULL;
}

static void
use_thread (char *name)
{
  pthread_t thread;
  EXPECT (!pthread_create (&thread, NULL, work, name));
  EXPECT (!pthread_join (thread, NULL));
}

static void
use_plugin (void)
{
  void *plugin = dlopen ("libplugin.so", RTLD_NOW);
  EXPECT (plugin != NULL);
  void (*entry) (void (*) (void), double) = dlsym (plugin, "plugin_entry");
  /* Long enough for a tick, after which a perf event is opened.  */
  entry (step, 0.007);
  EXPECT (!dlclose (plugin));
}

static void
use_child (void)
{
  pid_t child = fork ();
  if (child == 0)
    {
      work ("child");
      execl ("missing", "missing", NULL);
      EXPECT (errno == ENOENT);
      execl (own_path, own_path, "executed", NULL);
      _exit (127);
    }
  expect_success_of (child);
}

static void
executed (void)
{
  work ("executed");
}

static void
everything (void)
{
  work ("start");
  use_signals ();
  use_thread ("first thread");
  use_thread ("second thread");
  use_plugin ();
  EXPECT (poll (NULL, 0, 2) == 0);
  gmon_snapshot ("snapshot");
  EXPECT (!setuid (getuid ()));
  unshare (0);
  use_child ();
  show ("end");
  exit (7);
}

/* No thread of the runtime's may outlive the last of the program's.  */
static void
last_thread_leaves (void)
{
  work ("start");
  syscall (SYS_exit, 0);
}

static void
killed_by_bus_error (void)
{
  work ("start");
  raise (SIGBUS);
}

MAIN_OF_SCENES (SCENE (everything), SCENE (executed),
                SCENE (last_thread_leaves), SCENE (killed_by_bus_error))
