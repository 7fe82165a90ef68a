/* Interrupts Python at chance points.  At each it has faulthandler print the
   traceback, and then waits for samples, under frames that spell the number of
   the point.  */

#include "expect.h"
#include "spend.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum
{
  BITS = 10
};

volatile int points_left;
static int output;
static timer_t timer;
static struct sigaction faulthandler;
static sigjmp_buf escape;

static void spell (int number, int bits);

VISIBLE void
zero (int number, int bits)
{
  spell (number, bits);
}

VISIBLE void
one (int number, int bits)
{
  spell (number, bits);
}

static void
spell (int number, int bits)
{
  if (bits--)
    (number >> bits & 1 ? one : zero) (number, bits);
  else
    spend (0.001);
}

static void
arm (void)
{
  struct itimerspec soon = { .it_value.tv_nsec = 200000 };
  timer_settime (timer, 0, &soon, NULL);
}

/* faulthandler does not check what it reads.  */
static void
on_fault (int number)
{
  siglongjmp (escape, number);
}

VISIBLE void
on_point (int number)
{
  char line[] = "point\n", failure[] = "gave up\n";
  EXPECT (write (output, line, sizeof line - 1) > 0);
  signal (SIGSEGV, on_fault);
  if (!sigsetjmp (escape, 1))
    faulthandler.sa_handler (number);
  else
    EXPECT (write (output, failure, sizeof failure - 1) > 0);
  signal (SIGSEGV, SIG_DFL);
  spell (--points_left, BITS);
  if (points_left)
    arm ();
}

/* faulthandler has SIGUSR1, and prints to FD.  The points count down.  */
void
interrupt (int points, int fd)
{
  struct sigevent event
      = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
  struct sigaction action = { .sa_handler = on_point, .sa_flags = SA_RESTART };
  points_left = points;
  output = fd;
  EXPECT (!sigaction (SIGUSR1, &action, &faulthandler));
  EXPECT (!timer_create (CLOCK_MONOTONIC, &event, &timer));
  arm ();
}
