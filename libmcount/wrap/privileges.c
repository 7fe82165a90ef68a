/* Keeping the observer, a thread that libc does not know, in step with the
   program's privileges, and out of the way of calls that need a process with
   one thread.  Each wrapper states the system call that it amounts to.  */

#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/life/process.h"
#include "libmcount/sample/observer.h"
#include "libmcount/store/notes.h"
#include "libmcount/wrap/wrapper.h"

#include <linux/capability.h>
#include <linux/limits.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#ifndef SYS_landlock_restrict_self
#define SYS_landlock_restrict_self 446
#endif

/* libc's functions take their arguments in the same registers.  */
typedef long any_function (long, long, long, long, long, long, long);

enum consequence
{
  NO_CONSEQUENCE,
  REPEAT,
  STEP_ASIDE,
  STOP /* A sandbox may kill for what the observer does.  */
};

static enum consequence
consequence_of_prctl (int option)
{
  switch (option)
    {
    case PR_CAP_AMBIENT:
    case PR_CAPBSET_DROP:
    case PR_SET_DUMPABLE:
    case PR_SET_KEEPCAPS:
    case PR_SET_NO_NEW_PRIVS:
    case PR_SET_SECUREBITS:
      return REPEAT;
    case PR_SET_SECCOMP:
      return STOP;
    default:
      return NO_CONSEQUENCE;
    }
}

static enum consequence
consequence_of (const long *call)
{
  switch (call[0])
    {
    case SYS_capset:
    case SYS_chroot:
    case SYS_setfsgid:
    case SYS_setfsuid:
    case SYS_setgid:
    case SYS_setgroups:
    case SYS_setregid:
    case SYS_setresgid:
    case SYS_setresuid:
    case SYS_setreuid:
    case SYS_setuid:
      return REPEAT;
    case SYS_setns:
    case SYS_unshare:
      return STEP_ASIDE;
    case SYS_landlock_restrict_self:
      return STOP;
    case SYS_seccomp:
      return (int)call[1] <= SECCOMP_SET_MODE_FILTER ? STOP : NO_CONSEQUENCE;
    case SYS_prctl:
      return consequence_of_prctl ((int)call[1]);
    default:
      return NO_CONSEQUENCE;
    }
}

/* The caller may have named itself by its id.  */
static void
repeat_capset (const struct __user_cap_header_struct *given, long data)
{
  struct __user_cap_header_struct header = { given->version, 0 };
  observer_repeat ((long[6]){ SYS_capset, (long)&header, data });
}

/* Only the kernel knows what initgroups has set.  */
static void
repeat_setgroups (void)
{
  size_t size = NGROUPS_MAX * sizeof (gid_t);
  gid_t *groups = pages_map (size);
  long count = SYSCALL (getgroups, NGROUPS_MAX, groups);
  observer_repeat ((long[6]){ SYS_setgroups, count, (long)groups });
  if (groups)
    SYSCALL (munmap, groups, size);
}

static void
repeat (const long *call)
{
  if (call[0] == SYS_capset)
    repeat_capset ((const void *)call[1], call[2]);
  else if (call[0] == SYS_setgroups)
    repeat_setgroups ();
  else if (call[0] != SYS_chroot) /* The root folder is shared.  */
    observer_repeat (call);
}

static long
call_real (any_function *real, const long *a)
{
  return real (a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
}

/* Call REAL with ARGUMENTS, which amounts to the system call CALL.  */
static long
change (void *real, const long *arguments, const long *call)
{
  enum consequence consequence = consequence_of (call);
  if (consequence == NO_CONSEQUENCE || !process_owns_memory ())
    return call_real (real, arguments);

  signal_set mask = block_signals ();
  bool stopped = false;
  if (consequence == REPEAT)
    observer_prepare ();
  else
    stopped = observer_stop ();
  restore_signals (mask);

  long result = call_real (real, arguments);
  bool failed = (int)result == -1;

  mask = block_signals ();
  if (consequence == REPEAT && !failed)
    repeat (call);
  else if (stopped && (consequence == STEP_ASIDE || failed))
    observer_start ();
  else if (stopped)
    NOTE ("blocked time is missing from when the program entered a sandbox");
  restore_signals (mask);
  return result;
}

#define AMOUNTS_TO(name, ...)                                                 \
  WRAPPER_FOR (WRAP_FOR_WALL_CLOCK, long, name, long a, long b, long c,       \
               long d, long e, long f, long g)                                \
  {                                                                           \
    return change (REAL (name), (long[]){ a, b, c, d, e, f, g },              \
                   (long[6]){ __VA_ARGS__ });                                 \
  }

AMOUNTS_TO (capset, SYS_capset, a, b)
AMOUNTS_TO (chroot, SYS_chroot)
AMOUNTS_TO (initgroups, SYS_setgroups)
AMOUNTS_TO (prctl, SYS_prctl, a, b, c, d, e)
AMOUNTS_TO (setegid, SYS_setresgid, -1, a, -1)
AMOUNTS_TO (seteuid, SYS_setresuid, -1, a, -1)
AMOUNTS_TO (setfsgid, SYS_setfsgid, a)
AMOUNTS_TO (setfsuid, SYS_setfsuid, a)
AMOUNTS_TO (setgid, SYS_setgid, a)
AMOUNTS_TO (setgroups, SYS_setgroups)
AMOUNTS_TO (setns, SYS_setns)
AMOUNTS_TO (setregid, SYS_setregid, a, b)
AMOUNTS_TO (setresgid, SYS_setresgid, a, b, c)
AMOUNTS_TO (setresuid, SYS_setresuid, a, b, c)
AMOUNTS_TO (setreuid, SYS_setreuid, a, b)
AMOUNTS_TO (setuid, SYS_setuid, a)
AMOUNTS_TO (syscall, a, b, c, d, e, f)
AMOUNTS_TO (unshare, SYS_unshare)
