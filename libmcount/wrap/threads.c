/* Seeing threads start and end.  */

#include "libmcount/life/threads.h"
#include "libmcount/base/bytes.h"
#include "libmcount/life/process.h"
#include "libmcount/sample/sampler.h"
#include "libmcount/signals/masks.h"
#include "libmcount/wrap/wrapper.h"

#include <pthread.h>

/* C11's routines return an int in the same register.  */
typedef void *start_routine (void *);

static void *
run_thread (void *pointer)
{
  struct thread *thread = pointer;
  signal_set mask = block_signals ();
  /* A signal handler's first hook may have come before us.  */
  struct thread_start start = thread->start;
  if (current_thread)
    thread_unreserve (thread);
  else
    thread_begin (thread, &mask);
  current_thread->outer_caller = (uintptr_t)CALLER;
  restore_signals (mask);
  void *result = start.routine (start.argument);
  thread_end ();
  return result;
}

struct creation
{
  struct thread *thread; /* Null if there is no memory for it.  */
  signal_set blocked;
};

/* The new thread can get a signal before run_thread has set it up to pretend,
   so it inherits the mask that the program believes in.  */
static struct creation
begin_creation (start_routine *routine, void *argument)
{
  process_check_fork ();
  signal_set mask = block_signals ();
  struct creation creation
      = { thread_reserve (), pretended_blocked (mask) & ~mask };
  if (creation.thread)
    creation.thread->start = (struct thread_start){ routine, argument };
  restore_signals (mask | creation.blocked);
  return creation;
}

static int
end_creation (struct creation creation, const void *function, int error)
{
  if (error && creation.thread)
    {
      signal_set mask = block_signals ();
      thread_unreserve (creation.thread);
      restore_signals (mask);
    }
  sampler_unshield (creation.blocked & needed_signals (), function, SYS_clone);
  return error;
}

WRAPPER (int, pthread_create, pthread_t *handle,
         const pthread_attr_t *attributes, start_routine *routine,
         void *argument)
{
  __typeof__ (&wrap_pthread_create) real = REAL (pthread_create);
  struct creation creation = begin_creation (routine, argument);
  int error = creation.thread
                  ? real (handle, attributes, run_thread, creation.thread)
                  : real (handle, attributes, routine, argument);
  return end_creation (creation, real, error);
}

WRAPPER (int, thrd_create, void *handle, start_routine *routine,
         void *argument)
{
  __typeof__ (&wrap_thrd_create) real = REAL (thrd_create);
  struct creation creation = begin_creation (routine, argument);
  int error = creation.thread ? real (handle, run_thread, creation.thread)
                              : real (handle, routine, argument);
  return end_creation (creation, real, error);
}

WRAPPER (void, pthread_exit, void *result)
{
  thread_end ();
  REAL (pthread_exit) (result);
}

WRAPPER (void, thrd_exit, int result)
{
  thread_end ();
  REAL (thrd_exit) (result);
}
