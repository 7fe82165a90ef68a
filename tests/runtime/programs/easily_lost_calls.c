/* Calls in the places where counters are easily lost.  */

#include "work.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/time.h>
#include <threads.h>

static VISIBLE void *
many_steps (void *unused)
{
  steps (200000);
  return unused;
}

static void
threads (void)
{
  in_threads (16, many_steps, NULL);
}

static VISIBLE void *
one_step (void *unused)
{
  step ();
  return unused;
}

static void
short_threads (void)
{
  for (int wave = 0; wave < 5000; wave++)
    in_threads (4, one_step, NULL);
}

static pthread_key_t key;

/* Each round of destructors asks for another.  */
static VISIBLE void
on_thread_end (void *value)
{
  step ();
  pthread_setspecific (key, value);
}

static VISIBLE int
c11_routine (void *unused)
{
  (void)unused;
  pthread_setspecific (key, &key);
  return -7;
}

static VISIBLE void *
cancelled_routine (void *unused)
{
  pthread_setspecific (key, &key);
  for (;;)
    pause ();
  return unused;
}

static void
thread_ends (void)
{
  EXPECT (!pthread_key_create (&key, on_thread_end));
  for (int i = 0; i < 20; i++)
    {
      thrd_t c11;
      pthread_t cancelled;
      int result = 0;
      void *outcome = NULL;
      EXPECT (thrd_create (&c11, c11_routine, NULL) == thrd_success);
      EXPECT (thrd_join (c11, &result) == thrd_success && result == -7);
      EXPECT (!pthread_create (&cancelled, NULL, cancelled_routine, NULL));
      EXPECT (!pthread_cancel (cancelled));
      EXPECT (!pthread_join (cancelled, &outcome)
              && outcome == PTHREAD_CANCELED);
    }
}

static volatile long handled;

static VISIBLE void
on_alarm (int number)
{
  (void)number;
  steps (1);
  handled++;
}

/* The handler counts the very arc that it interrupts.  */
static void
handlers (void)
{
  long rounds = 0;
  signal (SIGALRM, on_alarm);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, NULL);
  for (; handled < 1000; rounds++)
    steps (1000);
  signal (SIGALRM, SIG_IGN);
  printf ("%ld %ld\n", rounds * 1000, handled);
}

static jmp_buf landing;

static VISIBLE void
leap (void)
{
  longjmp (landing, 1);
}

static void
jumps (void)
{
  for (volatile int i = 0; i < 500; i++)
    if (!setjmp (landing))
      leap ();
    else
      step ();
}

static void
past_32_bits (void)
{
  steps ((1L << 32) + 5);
}

static VISIBLE double
weigh (long a, long b, long c, long d, long e, long f, double g, double h, ...)
{
  va_list rest;
  va_start (rest, h);
  double last = va_arg (rest, double);
  va_end (rest);
  return (double)(a + b * 2 + c * 4 + d * 8 + e * 16 + f * 32) + g * h + last;
}

/* The thread's first hook does all that a hook ever does.  */
static __attribute__ ((no_instrument_function)) void *
check_arguments (void *unused)
{
  for (int i = 0; i < 2; i++)
    {
      errno = EDOM;
      EXPECT (weigh (6, 5, 4, 3, 2, 1, 0.5, 3, 0.25) == 121.75);
      EXPECT (errno == EDOM);
    }
  return unused;
}

static void
arguments (void)
{
  in_threads (1, check_arguments, NULL);
}

MAIN_OF_SCENES (SCENE (threads), SCENE (short_threads), SCENE (thread_ends),
                SCENE (handlers), SCENE (jumps), SCENE (past_32_bits),
                SCENE (arguments))
