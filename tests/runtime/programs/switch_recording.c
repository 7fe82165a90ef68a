/* Recording turned on and off.  Only what is called from wanted counts.  */

#include "work.h"

#include <gmon-multi.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

extern void moncontrol (int on);

static VISIBLE void
wanted (void)
{
  steps (5);
  work (0.2);
}

static VISIBLE void
unwanted (void)
{
  steps (100);
  work (0.15);
}

static void
three_phases (void (*start) (void), void (*stop) (void))
{
  unwanted ();
  start ();
  wanted ();
  stop ();
  unwanted ();
}

static void *
start_here (void *unused)
{
  gmon_start ();
  return unused;
}

static void
start_in_thread (void)
{
  in_threads (1, start_here, NULL);
}

static void
stop_by_glibc (void)
{
  moncontrol (0);
}

static void
from_code (void)
{
  three_phases (start_in_thread, stop_by_glibc);
}

static void
toggle (void)
{
  EXPECT (!kill (getpid (), SIGUSR2));
}

static void
by_signal (void)
{
  three_phases (toggle, toggle);
}

static void
blocked_and_reset (void)
{
  sigset_t all;
  sigfillset (&all);
  EXPECT (signal (SIGUSR2, SIG_DFL) == SIG_DFL);
  EXPECT (!sigprocmask (SIG_BLOCK, &all, NULL));
  by_signal ();
}

static void
switch_in_handler (int number)
{
  (void)number;
  by_signal ();
}

/* A mask that lets one pending signal through, whose handler runs under it. */
static sigset_t
all_but_one (void)
{
  sigset_t set;
  sigfillset (&set);
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = switch_in_handler },
             NULL);
  EXPECT (!sigprocmask (SIG_BLOCK, &set, NULL) && !raise (SIGUSR1));
  sigdelset (&set, SIGUSR1);
  return set;
}

static void
in_sigsuspend (void)
{
  sigset_t set = all_but_one ();
  sigsuspend (&set);
}

static void
in_ppoll (void)
{
  sigset_t set = all_but_one ();
  ppoll (NULL, 0, NULL, &set);
}

static volatile sig_atomic_t received;

static void
count_signal (int number)
{
  received += number == SIGUSR2;
}

static void
own_handler (void)
{
  signal (SIGUSR2, count_signal);
  by_signal ();
  EXPECT (received == 2);
}

static void
snapshots (void)
{
  wanted ();
  EXPECT (!gmon_snapshot ("first"));
  wanted ();
  errno = EDOM;
  gmon_stop ();
  EXPECT (!gmon_snapshot ("second") && errno == EDOM);
  printf ("%s\n",
          gmon_snapshot ("no/folder") ? strerror (errno) : "unprofiled");
  printf ("%s\n",
          gmon_snapshot ("gmon.out") ? strerror (errno) : "unprofiled");
}

/* The test sends the toggle, and then SIGTERM.  */
static void
read_signals (void)
{
  struct signalfd_siginfo info;
  sigset_t all;
  sigfillset (&all);
  EXPECT (!sigprocmask (SIG_BLOCK, &all, NULL));
  int fd = signalfd (-1, &all, 0);
  say_ready ();
  EXPECT (read (fd, &info, sizeof info) > 0 && info.ssi_signo == SIGTERM);
  wanted ();
}

static void *
await_both (void *set)
{
  int first = 0, second = 0;
  EXPECT (sigtimedwait (set, NULL, &(struct timespec){ 0, 0 }) < 0);
  say_ready ();
  EXPECT (!sigwait (set, &first) && !sigwait (set, &second));
  EXPECT (first + second == SIGUSR2 + SIGTERM);
  return NULL;
}

static void
await_toggle (void)
{
  pthread_t thread;
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, SIGUSR2);
  sigaddset (&set, SIGTERM);
  EXPECT (!sigprocmask (SIG_BLOCK, &set, NULL));
  EXPECT (!pthread_create (&thread, NULL, await_both, &set));
  EXPECT (!pthread_join (thread, NULL));
  wanted ();
}

MAIN_OF_SCENES (SCENE (read_signals), SCENE (await_toggle), SCENE (from_code),
                SCENE (by_signal), SCENE (blocked_and_reset),
                SCENE (own_handler), SCENE (snapshots), SCENE (in_sigsuspend),
                SCENE (in_ppoll))
