#include "libmcount/base/aside.h"

#include "libmcount/base/calls.h"
#include "libmcount/base/kernel.h"

#include <sched.h>
#include <stddef.h>
#include <sys/resource.h>

#define THREAD_FLAGS                                                          \
  (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD           \
   | CLONE_SYSVSEM)

/* Older headers lack these; the numbers are the same on every CPU.  */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#define UNSHARE_BEFORE_CLOSING 2

bool
leave_descriptors (void)
{
  if (SYSCALL (close_range, 0, ~0U, UNSHARE_BEFORE_CLOSING) == 0)
    return true;
  if (SYSCALL (unshare, CLONE_FILES) < 0)
    return false;
  /* A copy that stayed open would keep a pipe from ending.  */
  struct rlimit limit = { 1024, 1024 };
  SYSCALL (prlimit64, 0, RLIMIT_NOFILE, 0, &limit);
  for (rlim_t fd = 0; fd < limit.rlim_cur && fd < 65536; fd++)
    SYSCALL (close, fd);
  return true;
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
  long tid = arch_clone (THREAD_FLAGS | CLONE_VFORK, NULL, NULL, run_errand,
                         &errand);
  return tid < 0 ? tid : errand.result;
}

long
start_aside (void (*work) (void *), void *stack_top, int *tid)
{
  return arch_clone (THREAD_FLAGS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
                     stack_top, tid, work, NULL);
}
