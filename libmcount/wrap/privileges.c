/* Seeing the program change its privileges or limits, or enter a sandbox.  The
   profile must be given room while it can still grow.  The observer, a thread
   that libc does not know, must keep in step, and out of the way of calls that
   need a process with one thread.  Each wrapper states the system call that it
   amounts to.  */

#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/life/process.h"
#include "libmcount/life/room.h"
#include "libmcount/life/sandbox.h"
#include "libmcount/sample/observer.h"
#include "libmcount/store/notes.h"
#include "libmcount/wrap/actions.h"
#include "libmcount/wrap/exec.h"
#include "libmcount/wrap/rings.h"
#include "libmcount/wrap/wrapper.h"

#include <linux/capability.h>
#include <linux/limits.h>
#include <sched.h>
#include <sys/prctl.h>

/* libc's functions take their arguments in the same registers.  */
typedef long any_function (long, long, long, long, long, long, long);

enum consequence
{
  NO_CONSEQUENCE,
  REPEAT,
  STEP_ASIDE,
  STOP /* Landlock would not hold for the observer.  */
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
    case SYS_pivot_root:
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

/* The root folder is shared, so a change to it need not be repeated.  */
static void
repeat (const long *call)
{
  if (call[0] == SYS_capset)
    repeat_capset ((const void *)call[1], call[2]);
  else if (call[0] == SYS_setgroups)
    repeat_setgroups ();
  else if (call[0] != SYS_chroot && call[0] != SYS_pivot_root)
    observer_repeat (call);
}

static bool
is_other_user (long id)
{
  return (uid_t)id != (uid_t)-1 && (uid_t)id != (uid_t)SYSCALL (geteuid);
}

/* Whether the profile's path may be of no use after CALL.  Many programs set
   the user that they already are.  */
static bool
may_lose_profile (const long *call)
{
  switch (call[0])
    {
    case SYS_setfsuid:
    case SYS_setuid:
      return is_other_user (call[1]);
    case SYS_setresuid:
    case SYS_setreuid:
      return is_other_user (call[2]);
    case SYS_capset:
      return !SYSCALL (geteuid);
    case SYS_setns:
      return !(int)call[2] || call[2] & (CLONE_NEWNS | CLONE_NEWUSER);
    case SYS_unshare:
      return call[1] & (CLONE_NEWNS | CLONE_NEWUSER);
    default:
      return call[0] == SYS_chroot || call[0] == SYS_pivot_root
             || call[0] == SYS_landlock_restrict_self;
    }
}

static long
call_real (any_function *real, const long *a)
{
  return real (a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
}

static long
change_privileges (void *real, const long *arguments, const long *call)
{
  enum consequence consequence = consequence_of (call);
  signal_set mask = block_signals ();
  bool stopped = false;
  if (may_lose_profile (call))
    store_reserve (&own_store);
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

static long
enter_sandbox (void *real, const long *arguments, const long *call)
{
  struct restriction *restriction = sandbox_prepare (call);
  long result = call_real (real, arguments);
  sandbox_settle (restriction, (int)result == -1);
  return result;
}

static long
limit_memory (void *real, const long *arguments, const long *call)
{
  room_prepare (call);
  long result = call_real (real, arguments);
  if ((int)result && room_make_more (call))
    result = call_real (real, arguments);
  if (!(int)result)
    room_settle (call);
  return result;
}

/* Whether clone3, given ARGUMENTS, starts a child that goes on like one of
   fork's.  */
static bool
asks_for_fork (const uint64_t *arguments)
{
  enum
  {
    FLAGS = 0,
    STACK = 5
  };
  const uint64_t clears_handlers = (uint64_t)1 << 32;
  return is_readable ((uintptr_t)&arguments[FLAGS])
         && is_readable ((uintptr_t)&arguments[STACK]) && !arguments[STACK]
         && !(arguments[FLAGS] & (CLONE_VM | CLONE_SETTLS | clears_handlers));
}

static bool
is_fork (const long *call)
{
#ifdef SYS_fork
  if (call[0] == SYS_fork)
    return true;
#endif
  if (call[0] == SYS_clone3)
    return asks_for_fork ((const void *)call[1]);
  return call[0] == SYS_clone && !(call[1] & CLONE_VM) && !call[2];
}

/* Where the kernel does not wipe pages at a fork, only this tells the child
   that it is one.  */
static long
fork_by_number (void *real, const long *arguments)
{
  long result = call_real (real, arguments);
  if (!result)
    process_start_child ();
  return result;
}

/* Call REAL with ARGUMENTS, which amounts to the system call CALL.  */
static long
change (void *real, const long *arguments, const long *call)
{
  if (call[0] == SYS_io_uring_enter)
    return enter_ring (real, arguments);
  if (call[0] == SYS_sigaltstack && has_our_signal_stack ())
    return change_signal_stack ((const void *)call[1], (void *)call[2], real);
  if (call[0] == SYS_prctl && (int)call[1] == PR_SET_TSC)
    STORE (surroundings.traps_time_stamps, true);
  if (is_exec_call (call))
    return exec_by_number (real, call);
  if (call[0] == SYS_exit_group)
    process_finish (GMON_STATE_EXITED);
  if (is_fork (call) && process_owns_memory ())
    return fork_by_number (real, arguments);
  if (is_sandbox_call (call) && process_owns_memory ())
    return enter_sandbox (real, arguments, call);
  if (is_room_call (call) && process_owns_memory ())
    return limit_memory (real, arguments, call);
  if (consequence_of (call) != NO_CONSEQUENCE && process_owns_memory ())
    return change_privileges (real, arguments, call);
  return call_real (real, arguments);
}

#define AMOUNTS_TO(name, ...)                                                 \
  WRAPPER (long, name, long a, long b, long c, long d, long e, long f,        \
           long g)                                                            \
  {                                                                           \
    return change (REAL (name), (long[]){ a, b, c, d, e, f, g },              \
                   (long[6]){ __VA_ARGS__ });                                 \
  }

AMOUNTS_TO (capset, SYS_capset, a, b)
AMOUNTS_TO (chroot, SYS_chroot)
AMOUNTS_TO (initgroups, SYS_setgroups)
AMOUNTS_TO (mlockall, SYS_mlockall)
AMOUNTS_TO (pivot_root, SYS_pivot_root)
AMOUNTS_TO (prctl, SYS_prctl, a, b, c, d, e)
AMOUNTS_TO (prlimit, SYS_prlimit64, a, b, c)
AMOUNTS_TO (prlimit64, SYS_prlimit64, a, b, c)
AMOUNTS_TO (setegid, SYS_setresgid, -1, a, -1)
AMOUNTS_TO (seteuid, SYS_setresuid, -1, a, -1)
AMOUNTS_TO (setfsgid, SYS_setfsgid, a)
AMOUNTS_TO (setfsuid, SYS_setfsuid, a)
AMOUNTS_TO (setgid, SYS_setgid, a)
AMOUNTS_TO (setgroups, SYS_setgroups)
AMOUNTS_TO (setns, SYS_setns, a, b)
AMOUNTS_TO (setregid, SYS_setregid, a, b)
AMOUNTS_TO (setresgid, SYS_setresgid, a, b, c)
AMOUNTS_TO (setresuid, SYS_setresuid, a, b, c)
AMOUNTS_TO (setreuid, SYS_setreuid, a, b)
AMOUNTS_TO (setrlimit, SYS_setrlimit, a)
AMOUNTS_TO (setrlimit64, SYS_setrlimit, a)
AMOUNTS_TO (setuid, SYS_setuid, a)
AMOUNTS_TO (syscall, a, b, c, d, e, f)
AMOUNTS_TO (unshare, SYS_unshare, a)
