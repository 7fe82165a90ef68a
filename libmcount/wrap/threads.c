/* Seeing threads start and end.  */

#include "libmcount/life/threads.h"
#include "libmcount/base/bytes.h"
#include "libmcount/life/process.h"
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

static struct thread *
reserve (start_routine *routine, void *argument, bool inherits_mask)
{
  process_check_fork ();
  signal_set mask = block_signals ();
  struct thread *thread = thread_reserve ();
  if (thread)
    thread->start = (struct thread_start){
      routine, argument, inherits_mask ? pretended_blocked (mask) : 0
    };
  restore_signals (mask);
  return thread;
}

static int
unreserve_on_error (struct thread *thread, int error)
{
  if (error)
    {
      signal_set mask = block_signals ();
      thread_unreserve (thread);
      restore_signals (mask);
    }
  return error;
}

BIND (pthread_attr_getsigmask_np, NULL, WRAP_NEVER);

WRAPPER (int, pthread_create, pthread_t *handle,
         const pthread_attr_t *attributes, start_routine *routine,
         void *argument)
{
  int (*get_mask) (const pthread_attr_t *, sigset_t *)
      = wrapper_real (&wrapper_pthread_attr_getsigmask_np, CALLER);
  sigset_t own_mask;
  struct thread *thread
      = reserve (routine, argument,
                 !attributes || !get_mask || get_mask (attributes, &own_mask));
  if (!thread)
    return REAL (pthread_create) (handle, attributes, routine, argument);
  return unreserve_on_error (
      thread, REAL (pthread_create) (handle, attributes, run_thread, thread));
}

WRAPPER (int, thrd_create, void *handle, start_routine *routine,
         void *argument)
{
  struct thread *thread = reserve (routine, argument, true);
  if (!thread)
    return REAL (thrd_create) (handle, routine, argument);
  return unreserve_on_error (thread,
                             REAL (thrd_create) (handle, run_thread, thread));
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
