#include "libmcount/base/aside.h"

#include "libmcount/base/calls.h"
#include "libmcount/base/lock.h"

#include <sched.h>
#include <stddef.h>
#include <time.h>

#define THREAD_FLAGS                                                          \
  (CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM)

#define UNSHARE_BEFORE_CLOSING 2

/* How a new thread comes by a table of descriptors of its own.  Without
   close_range it is born with a copy, since Docker forbids unshare; but an
   emulator starts only threads that share the table.  */
static enum { UNKNOWN, BY_CLOSE_RANGE, BY_CLONE, BY_UNSHARE } way;

bool
leave_descriptors (void)
{
  if (!SYSCALL (close_range, 0, ~0U, UNSHARE_BEFORE_CLOSING))
    return true;
  if (LOAD (way) != BY_CLONE && SYSCALL (unshare, CLONE_FILES))
    return false;
  /* A copy that stayed open would keep a pipe from ending.  */
  struct rlimit limit = { 1024, 1024 };
  SYSCALL (prlimit64, 0, RLIMIT_NOFILE, 0, &limit);
  for (rlim_t fd = 0; fd < limit.rlim_cur && fd < 65536; fd++)
    SYSCALL (close, fd);
  return true;
}

long
start_clone (unsigned long flags, void *stack_top, int *tid,
             void (*work) (void *), void *argument)
{
  if (surroundings.is_valgrind || !may_call ((long[7]){ SYS_exit })
      || !may_call ((long[7]){ SYS_clone, (long)flags, (long)stack_top }))
    return -EPERM;
  return arch_clone (flags, stack_top, tid, work, argument);
}

static long
start_thread (unsigned long flags, void *stack_top, int *tid,
              void (*work) (void *), void *argument)
{
  if (LOAD (way) == UNKNOWN)
    STORE (way,
           SYSCALL (close_range, ~0U, ~0U, 0) ? BY_CLONE : BY_CLOSE_RANGE);
  flags |= THREAD_FLAGS;
  if (LOAD (way) == BY_CLONE)
    {
      long result = start_clone (flags, stack_top, tid, work, argument);
      if (result != -EINVAL)
        return result;
      STORE (way, BY_UNSHARE);
    }
  return start_clone (flags | CLONE_FILES, stack_top, tid, work, argument);
}

static void
do_nothing (void *unused)
{
  (void)unused;
}

bool
can_start_thread (void)
{
  long tid = start_clone (THREAD_FLAGS | CLONE_FILES | CLONE_VFORK, NULL, NULL,
                          do_nothing, NULL);
  /* The process counts as threaded until the kernel has reaped the thread.  */
  for (int i = 0; tid > 0 && i < 10000; i++)
    if (SYSCALL (tgkill, process_id (), tid, 0))
      break;
    else if (i > 20)
      SYSCALL (nanosleep, &(struct timespec){ .tv_nsec = 50000 });
  return tid > 0;
}

struct errand
{
  long (*work) (void *);
  void *argument;
  long result;
};

static void
run_errand (void *pointer)
{
  struct errand *errand = pointer;
  if (leave_descriptors ())
    errand->result = errand->work (errand->argument);
}

long
run_aside (long (*work) (void *), void *argument)
{
  struct errand errand = { work, argument, -EPERM };
  /* The caller waits, so the thread can go on from the caller's stack.  */
  long tid = start_thread (CLONE_VFORK, NULL, NULL, run_errand, &errand);
  return tid < 0 ? tid : errand.result;
}

long
start_aside (void (*work) (void *), void *stack_top, int *tid)
{
  return start_thread (CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID, stack_top,
                       tid, work, NULL);
}
