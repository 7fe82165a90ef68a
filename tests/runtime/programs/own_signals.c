/* Programs that use the signals which the runtime samples by.  Each scene
   passes unprofiled too, and spends 0.2 s in work.  */

#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <wordexp.h>

enum
{
  ROUNDS = 400
};

static volatile sig_atomic_t received[NSIG];
static sem_t arrivals;

static void
count_signal (int number)
{
  received[number]++;
  sem_post (&arrivals);
}

static sigset_t
block (int number)
{
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, number);
  EXPECT (!pthread_sigmask (SIG_BLOCK, &set, NULL));
  return set;
}

/* This does not tell that the program uses NUMBER.  */
static sigset_t
block_among_others (int number)
{
  sigset_t set;
  sigfillset (&set);
  EXPECT (!pthread_sigmask (SIG_BLOCK, &set, NULL));
  sigemptyset (&set);
  sigaddset (&set, number);
  return set;
}

static int
is_blocked (int number)
{
  sigset_t now;
  EXPECT (!sigprocmask (SIG_BLOCK, NULL, &now));
  return sigismember (&now, number);
}

static void
read_from_signalfd (void)
{
  sigset_t set = block (SIGURG);
  int fd = signalfd (-1, &set, SFD_NONBLOCK);
  struct signalfd_siginfo info;
  for (int i = 0; i < ROUNDS; i++)
    {
      EXPECT (!kill (getpid (), SIGURG));
      work (0.2 / ROUNDS);
      EXPECT (read (fd, &info, sizeof info) == sizeof info);
      EXPECT (info.ssi_code == SI_USER && !info.ssi_errno);
      EXPECT (read (fd, &info, sizeof info) < 0 && errno == EAGAIN);
    }
}

/* These signals look just like those of a perf event.  */
static void
sent_by_a_descriptor (void)
{
  int ends[2];
  char byte = 0;
  in_threads (1, worker, NULL);
  signal (SIGURG, count_signal);
  EXPECT (!pipe (ends) && !fcntl (ends[0], F_SETOWN, getpid ()));
  EXPECT (!fcntl (ends[0], F_SETSIG, SIGURG)
          && !fcntl (ends[0], F_SETFL, O_ASYNC));
  EXPECT (write (ends[1], &byte, 1) == 1);
  EXPECT (received[SIGURG] == 1);
}

static void
take_by_sigwait (void)
{
  sigset_t set = block (SIGURG);
  for (int i = 0; i < ROUNDS; i++)
    {
      int number = 0;
      EXPECT (!raise (SIGURG));
      work (0.2 / ROUNDS);
      EXPECT (!sigwait (&set, &number) && number == SIGURG);
    }
  EXPECT (sigtimedwait (&set, NULL, &(struct timespec){ 0 }) < 0);
}

static void *
wait_for_one (void *set)
{
  struct timespec patience = { 10, 0 };
  EXPECT (sigtimedwait (set, NULL, &patience) == SIGURG);
  return NULL;
}

/* So that a signal is pending before a new thread or child begins to run.  */
static void
keep_to_one_cpu (void)
{
  cpu_set_t one;
  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  EXPECT (!sched_setaffinity (0, sizeof one, &one));
}

static void
pending_as_a_child_starts (void)
{
  keep_to_one_cpu ();
  sigset_t set = block_among_others (SIGURG);
  pid_t child = fork ();
  if (!child)
    _exit (wait_for_one (&set) != NULL);
  EXPECT (!kill (child, SIGURG));
  expect_success_of (child);
  work (0.2);
}

static void
unblocked_by_a_jump (void)
{
  static sigjmp_buf start;
  if (!sigsetjmp (start, 1))
    {
      block (SIGURG);
      siglongjmp (start, 1);
    }
  signal (SIGURG, count_signal);
  EXPECT (!raise (SIGURG) && received[SIGURG] == 1);
  work (0.2);
}

static void
left_pending_among_others (void)
{
  sigset_t set = block_among_others (SIGURG);
  EXPECT (!raise (SIGURG));
  work (0.2);
  wait_for_one (&set);
}

static void
pending_as_a_thread_starts (void)
{
  keep_to_one_cpu ();
  sigset_t set = block_among_others (SIGURG);
  pthread_t thread;
  EXPECT (!pthread_create (&thread, NULL, wait_for_one, &set));
  EXPECT (!kill (getpid (), SIGURG) && !pthread_join (thread, NULL));
  work (0.2);
}

static void
left_pending (void)
{
  sigset_t pending;
  block (SIGURG);
  EXPECT (!raise (SIGURG));
  work (0.2);
  EXPECT (!sigpending (&pending) && sigismember (&pending, SIGURG));
  EXPECT (!sigismember (&pending, SIGWINCH) && !is_blocked (SIGWINCH));
}

static void
work_in_handler (int number)
{
  work (0.2 + 0 * number);
}

static void
busy_handler (void)
{
  signal (SIGURG, work_in_handler);
  EXPECT (!raise (SIGURG));
}

static volatile int is_done;

static void *
work_and_wait (void *unused)
{
  sem_post (&arrivals);
  work (0.2);
  is_done = 1;
  while (is_done != 2)
    usleep (1000);
  return unused;
}

/* Each signal is awaited, so one that merged with a sample would be missed
   for ever.  The thread is older than the handlers.  */
static void
send_to_busy_thread (const int *numbers, int count)
{
  pthread_t thread;
  int rounds = 0;
  EXPECT (!sem_init (&arrivals, 0, 0));
  EXPECT (!pthread_create (&thread, NULL, work_and_wait, NULL));
  EXPECT (!sem_wait (&arrivals));
  for (int i = 0; i < count; i++)
    signal (numbers[i], count_signal);
  /* The thread moves to the new signal with its next sample.  */
  clockid_t clock;
  EXPECT (!pthread_getcpuclockid (thread, &clock));
  for (double start = seconds_on (clock);
       seconds_on (clock) < start + 0.02 && !is_done;)
    usleep (1000);
  for (; !is_done; rounds++, usleep (100))
    for (int i = 0; i < 2; i++)
      EXPECT (!pthread_kill (thread, numbers[i]) && !sem_wait (&arrivals));
  is_done = 2;
  EXPECT (!pthread_join (thread, NULL));
  for (int i = 0; i < count; i++)
    EXPECT (received[numbers[i]] == (i < 2 ? rounds : 0));
}

static void
handled_in_a_thread (void)
{
  send_to_busy_thread ((int[]){ SIGURG, SIGUSR1 }, 2);
}

static void
both_harmless_signals_handled (void)
{
  send_to_busy_thread ((int[]){ SIGURG, SIGWINCH }, 2);
}

static void
every_candidate_handled (void)
{
  send_to_busy_thread ((int[]){ SIGURG, SIGWINCH, SIGSTKFLT }, 3);
}

/* By default that signal kills.  */
static void
last_candidate_keeps_its_default (void)
{
  int status = 0;
  signal (SIGURG, count_signal);
  signal (SIGWINCH, count_signal);
  work (0.2);
  pid_t child = fork ();
  if (!child)
    _exit (raise (SIGSTKFLT));
  EXPECT (waitpid (child, &status, 0) == child);
  EXPECT (WIFSIGNALED (status) && WTERMSIG (status) == SIGSTKFLT);
}

static void
ignore_bus_error (int number)
{
  signal (number, ignore_bus_error);
}

static void *
send_bus_errors (void *target)
{
  while (!is_done)
    EXPECT (!pthread_kill (*(pthread_t *)target, SIGBUS) && !usleep (20));
  return NULL;
}

static void
bus_error_during_sigaction (void)
{
  pthread_t self = pthread_self (), sender;
  signal (SIGBUS, ignore_bus_error);
  EXPECT (!pthread_create (&sender, NULL, send_bus_errors, &self));
  for (int i = 0; i < 20000; i++)
    signal (SIGBUS, ignore_bus_error);
  is_done = 1;
  EXPECT (!pthread_join (sender, NULL));
  work (0.2);
}

/* This runs unprofiled, and so sees what the kernel has.  */
static void
inherited (void)
{
  int is_expected = !scene_arguments[0];
  EXPECT (signal (SIGURG, SIG_DFL) == SIG_IGN);
  EXPECT (signal (SIGBUS, SIG_DFL) == SIG_IGN);
  EXPECT (!is_blocked (SIGWINCH));
  /* A shell may clear the mask.  */
  if (is_expected || strcmp (scene_arguments[0], "shell") != 0)
    EXPECT (is_blocked (SIGURG) == is_expected);
  puts ("good");
}

static int
exec_inherited (void *word)
{
  return execl (own_path, own_path, "inherited", word, NULL);
}

static void
start_by_vfork (const sigset_t *unblocked)
{
  /* NOLINTBEGIN: this is what shells and Python do.  */
  pid_t child = vfork ();
  if (!child)
    {
      sigprocmask (SIG_UNBLOCK, unblocked, NULL);
      _exit (exec_inherited (unblocked ? "unblocked" : NULL));
    }
  /* NOLINTEND */
  expect_success_of (child);
}

static void
every_way_to_start_a_child (void)
{
  static char stack[1 << 16];
  char command[256], quoted[300], line[8] = "";
  char *words[] = { own_path, "inherited", NULL };
  pid_t child;
  wordexp_t found;
  sigset_t set = block (SIGURG);
  signal (SIGURG, SIG_IGN);
  signal (SIGBUS, SIG_IGN);
  unsetenv ("LD_AUDIT");
  snprintf (command, sizeof command, "%s inherited shell", own_path);
  snprintf (quoted, sizeof quoted, "$(%s)", command);

  EXPECT (!system (command));          /* NOLINT(cert-env33-c) */
  FILE *output = popen (command, "r"); /* NOLINT(cert-env33-c) */
  EXPECT (fgets (line, sizeof line, output) && !pclose (output));
  EXPECT (!wordexp (quoted, &found, WRDE_SHOWERR) && found.we_wordc == 1);
  EXPECT (!posix_spawnp (&child, own_path, NULL, NULL, words, environ));
  expect_success_of (child);
  start_by_vfork (NULL);
  start_by_vfork (&set);
  expect_success_of (
      clone (exec_inherited, stack + sizeof stack, SIGCHLD, NULL));
  expect_success_of (clone (exec_inherited, stack + sizeof stack,
                            CLONE_VM | CLONE_VFORK | SIGCHLD, NULL));
#if __GLIBC_PREREQ(2, 39)
  int fd;
  EXPECT (!pidfd_spawn (&fd, own_path, NULL, NULL, words, environ));
  EXPECT (wait (&fd) > 0 && fd == 0);
#endif
  work (0.2);
}

MAIN_OF_SCENES (SCENE (read_from_signalfd), SCENE (take_by_sigwait),
                SCENE (left_pending), SCENE (left_pending_among_others),
                SCENE (pending_as_a_child_starts), SCENE (unblocked_by_a_jump),
                SCENE (pending_as_a_thread_starts),
                SCENE (sent_by_a_descriptor), SCENE (busy_handler),
                SCENE (handled_in_a_thread),
                SCENE (both_harmless_signals_handled),
                SCENE (every_candidate_handled),
                SCENE (last_candidate_keeps_its_default),
                SCENE (bus_error_during_sigaction), SCENE (inherited),
                SCENE (every_way_to_start_a_child))
