/* Every way to wait, while the test sends signals that must end none.  */

#include "work.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>

enum
{
  MS = 100,
  US = MS * 1000,
  NS = US * 1000
};

static const struct timespec timeout = { 0, NS };

/* Print CALL and how long it took.  */
#define TIMED(call)                                                           \
  do                                                                          \
    {                                                                         \
      double start = seconds_on (CLOCK_MONOTONIC);                            \
      errno = EDOM;                                                           \
      EXPECT (call);                                                          \
      printf ("%f %s\n", seconds_on (CLOCK_MONOTONIC) - start, #call);        \
    }                                                                         \
  while (0)

#define TIMES_OUT(call) TIMED (!(call) && errno == EDOM)
#define FAILS_WITH(error, call) TIMED ((call) < 0 && errno == (error))

static const struct timespec *
deadline (clockid_t clock)
{
  static struct timespec end;
  clock_gettime (clock, &end);
  end.tv_sec += (end.tv_nsec + NS) / 1000000000;
  end.tv_nsec = (end.tv_nsec + NS) % 1000000000;
  return &end;
}

static volatile sig_atomic_t has_rung;

static void
ring (int number)
{
  has_rung = number;
}

static int
set_alarm (void)
{
  has_rung = 0;
  signal (SIGALRM, ring);
  return setitimer (ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = US },
                    NULL);
}

static VISIBLE void
plain_waits (void)
{
  sigset_t none;
  sigemptyset (&none);
  say_ready ();
  TIMES_OUT (usleep (US));
  TIMES_OUT (poll (NULL, 0, MS));
#if !EMULATED /* qemu does not count this timeout down.  */
  TIMES_OUT (select (0, NULL, NULL, NULL, &(struct timeval){ 0, US }));
#endif
  TIMES_OUT (pselect (0, NULL, NULL, NULL, &timeout, &none));
  TIMES_OUT (ppoll (NULL, 0, &timeout, NULL));
  TIMES_OUT (clock_nanosleep (CLOCK_REALTIME, 0, &timeout, NULL));
}

/* Older glibcs lack some of these, and headers hide others.  */
static void
rare_waits (sem_t *semaphore)
{
  int (*thrd_sleep) (const void *, void *) = dlsym (NULL, "thrd_sleep");
  int (*poll_chk) (void *, long, int, long) = dlsym (NULL, "__poll_chk");
  int (*ppoll_chk) (void *, long, const void *, void *, long)
      = dlsym (NULL, "__ppoll_chk");
  int (*clockwait) (sem_t *, clockid_t, const void *)
      = dlsym (NULL, "sem_clockwait");
  int (*pwait2) (int, void *, int, const void *, void *)
      = dlsym (NULL, "epoll_pwait2");
  struct epoll_event event;
  int fd = epoll_create1 (0);
  TIMES_OUT (poll_chk (NULL, 0, MS, 0));
  TIMES_OUT (ppoll_chk (NULL, 0, &timeout, NULL, 0));
  if (thrd_sleep)
    TIMES_OUT (thrd_sleep (&timeout, NULL));
  if (clockwait)
    FAILS_WITH (ETIMEDOUT, clockwait (semaphore, CLOCK_MONOTONIC,
                                      deadline (CLOCK_MONOTONIC)));
  if (pwait2 && !pwait2 (fd, &event, 1, &(struct timespec){ 0 }, NULL))
    TIMES_OUT (pwait2 (fd, &event, 1, &timeout, NULL));
}

static void
all_waits (void)
{
  struct timespec reused = timeout;
  struct epoll_event event;
  sigset_t none, all;
  sem_t semaphore;
  sigemptyset (&none);
  sigfillset (&all);
  sem_init (&semaphore, 0, 0);
  plain_waits ();
  TIMES_OUT (sleep (1));
  TIMES_OUT (nanosleep (&reused, &reused) || reused.tv_nsec != NS);
  TIMES_OUT (clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME,
                              deadline (CLOCK_MONOTONIC), NULL));
  TIMES_OUT (epoll_wait (epoll_create1 (0), &event, 1, MS));
  TIMES_OUT (epoll_pwait (epoll_create1 (0), &event, 1, MS, &none));
  FAILS_WITH (EAGAIN, sigtimedwait (&none, NULL, &timeout));
  FAILS_WITH (EAGAIN, sigtimedwait (&all, NULL, &timeout));
  FAILS_WITH (ETIMEDOUT,
              sem_timedwait (&semaphore, deadline (CLOCK_REALTIME)));
  TIMED (!set_alarm () && sigsuspend (&none) && has_rung);
  TIMED (!set_alarm () && sigwaitinfo (&none, NULL) && has_rung);
  rare_waits (&semaphore);
}

static void *
send_slowly (void *fd)
{
  for (int i = 0; i < 4; i++)
    EXPECT (!usleep (US) && write (*(int *)fd, "", 1) == 1);
  return NULL;
}

/* SA_RESTART covers none of these.  */
static void
transfers (void)
{
  int ends[2], set = semget (IPC_PRIVATE, 1, 0600);
  char byte;
  pthread_t sender;
  struct timeval minute = { 60, 0 };
  struct iovec vector = { &byte, 1 };
  struct msghdr message = { .msg_iov = &vector, .msg_iovlen = 1 };
  struct sembuf down = { .sem_op = -1 };
  say_ready ();
  FAILS_WITH (EAGAIN, semtimedop (set, &down, 1, &timeout));
  semctl (set, 0, IPC_RMID);
  EXPECT (!socketpair (AF_UNIX, SOCK_DGRAM, 0, ends));
  EXPECT (
      !setsockopt (ends[0], SOL_SOCKET, SO_RCVTIMEO, &minute, sizeof minute));
  EXPECT (!pthread_create (&sender, NULL, send_slowly, &ends[1]));
  EXPECT (read (ends[0], &byte, 1) == 1);
  EXPECT (recv (ends[0], &byte, 1, 0) == 1);
  EXPECT (recvfrom (ends[0], &byte, 1, 0, NULL, NULL) == 1);
  EXPECT (recvmsg (ends[0], &message, 0) == 1);
  EXPECT (!pthread_join (sender, NULL));
}

/* libc enters the kernel by other code once there has been a thread.  */
static void
after_a_thread (void)
{
  in_threads (1, worker, NULL);
  all_waits ();
}

static void
on_a_small_stack (void)
{
  use_small_signal_stack ();
  all_waits ();
}

static void
ring_once (int number)
{
  signal (number, SIG_DFL);
}

static void
own_signal_ends_them (void)
{
  const struct timespec minute = { 60, 0 };
  struct timespec rest[2] = { { 0 } };
  signal (SIGALRM, ring_once);
  EXPECT (!alarm (1) && pause () < 0);
  EXPECT (!set_alarm () && sleep (60) > 50);
  EXPECT (!set_alarm () && pause () < 0 && errno == EINTR && has_rung);
  EXPECT (!set_alarm () && poll (NULL, 0, -1) < 0 && errno == EINTR);
  EXPECT (!set_alarm () && nanosleep (&minute, &rest[0]) && errno == EINTR);
  EXPECT (!set_alarm ()
          && clock_nanosleep (CLOCK_REALTIME, 0, &minute, &rest[1]) == EINTR);
  EXPECT (rest[0].tv_sec > 50 && rest[1].tv_sec > 50);
  EXPECT (nanosleep ((void *)8, NULL) && errno == EFAULT);
}

static void
ring_and_toggle (int number)
{
  ring (number);
  raise (SIGUSR2);
}

/* Each wait is ended by a signal that is already pending, for so long that
   many ticks fall on the return from its handler.  */
static void
wake_again_and_again (void (*handler) (int))
{
  struct sigaction action = { .sa_handler = handler };
  struct epoll_event event;
  int fd = epoll_create1 (0);
  sigset_t none, one;
  sigemptyset (&none);
  sigemptyset (&one);
  sigaddset (&one, SIGUSR1);
  sigfillset (&action.sa_mask);
  EXPECT (!sigprocmask (SIG_BLOCK, &one, NULL));
  EXPECT (!sigaction (SIGUSR1, &action, NULL));
  while (seconds_on (CLOCK_THREAD_CPUTIME_ID) < 0.7)
    {
      EXPECT (!raise (SIGUSR1) && sigsuspend (&none) < 0);
      EXPECT (!raise (SIGUSR1) && ppoll (NULL, 0, NULL, &none) < 0);
      EXPECT (!raise (SIGUSR1) && epoll_pwait (fd, &event, 1, -1, &none) < 0);
    }
}

static void
woken_while_sampled (void)
{
  wake_again_and_again (ring);
}

static void
woken_while_toggled (void)
{
  wake_again_and_again (ring_and_toggle);
}

static void
sample_is_pending (void)
{
  sigset_t none, all;
  sigemptyset (&none);
  sigfillset (&all);
  EXPECT (!syscall (SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, 8));
  work (0.05);
  EXPECT (!set_alarm () && sigsuspend (&none) && has_rung);
}

static uintptr_t handler_frame;

static void
note_frame (int number)
{
  handler_frame = (uintptr_t)__builtin_frame_address (0);
  has_rung = number;
}

static void *
toggle_then_signal (void *sleeper)
{
  usleep (US);
  pthread_kill (*(pthread_t *)sleeper, SIGUSR2);
  usleep (US);
  pthread_kill (*(pthread_t *)sleeper, SIGUSR1);
  return NULL;
}

/* A garbage collector scans from its handler's frame to the stack's base.  */
static void
handler_after_a_toggle (void)
{
  pthread_t self = pthread_self (), sender;
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = note_frame }, NULL);
  EXPECT (!pthread_create (&sender, NULL, toggle_then_signal, &self));
  while (!has_rung)
    poll (NULL, 0, 1000);
  EXPECT (!pthread_join (sender, NULL));
  EXPECT ((uintptr_t)&self - handler_frame < 64 << 10);
}

static int cleanups;

static void
clean_up (const int *unused)
{
  (void)unused;
  cleanups++;
}

static void *
wait_for_ever (void *set)
{
  int number __attribute__ ((cleanup (clean_up))) = 0;
  for (;;)
    if (set)
      sigwait (set, &number);
    else
      sleep (60);
}

/* The cleanups run only if libgcc unwinds through the waits' wrappers.  */
static void
cancelled (void)
{
  sigset_t all;
  sigfillset (&all);
  for (int i = 0; i < 2; i++)
    {
      pthread_t thread;
      EXPECT (!pthread_create (&thread, NULL, wait_for_ever, i ? &all : NULL));
      EXPECT (!pthread_cancel (thread) && !pthread_join (thread, NULL));
    }
  EXPECT (cleanups == 2);
}

MAIN_OF_SCENES (SCENE (transfers), SCENE (sample_is_pending),
                SCENE (cancelled), SCENE (plain_waits), SCENE (all_waits),
                SCENE (after_a_thread), SCENE (on_a_small_stack),
                SCENE (own_signal_ends_them), SCENE (woken_while_sampled),
                SCENE (woken_while_toggled), SCENE (handler_after_a_toggle))
