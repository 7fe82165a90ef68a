#include "libmcount/state/gate.h"

#include "libmcount/base/aside.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/lock.h"

#include CPU_HEADER (libmcount/base, machine.h)

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>

enum
{
  /* These are traits beside enum need.  The child does not try this call,
     since it would not return or has been made already.  */
  UNTRIED = 64,
  /* Common filters kill for it, so it is not made unless it was tried.  */
  SUSPECT = 128,
  NO_SUCH_CALL = 4000
};

#define OTHER(name)                                                           \
  {                                                                           \
    SYS_##name, 0, 3, 1                                                       \
  }

/* The runtime's calls, each with the first two arguments by which a filter is
   asked about it.  */
static const struct known_call
{
  short number;
  short traits;
  int first;
  int second;
} known_calls[] = {
  { NO_SUCH_CALL, UNTRIED, 0, 0 }, /* It stands for all that are not here.  */
  { SYS_clone, UNTRIED, 0, 0 },
  { SYS_exit, UNTRIED | NEEDED_TO_OBSERVE, 0, 0 },
  { SYS_prctl, UNTRIED, PR_GET_SECCOMP, 0 },
  { SYS_wait4, UNTRIED, 1, 1 },
  { SYS_mmap, UNTRIED, 0, 4096 },
  { SYS_mprotect, UNTRIED, 4096, 4096 },
  { SYS_munmap, UNTRIED, 4096, 4096 },
  { SYS_openat, NEEDED_TO_OBSERVE, -100, 1 },
  { SYS_execve, UNTRIED, 1, 1 },
  { SYS_close, UNTRIED, 3, 0 },
  { SYS_mincore, UNTRIED, 4096, 1 }, /* Only under Valgrind.  */
  { SYS_rt_sigreturn, UNTRIED | NEEDED_TO_SAMPLE, 0, 0 },
  { SYS_rt_sigprocmask, UNTRIED | NEEDED_TO_RECORD, SIG_BLOCK, 1 },
  { SYS_rt_sigprocmask, UNTRIED | NEEDED_TO_RECORD, SIG_SETMASK, 1 },
  { SYS_getpid, UNTRIED | NEEDED_TO_RECORD, 0, 0 },
  { SYS_gettid, NEEDED_TO_RECORD, 0, 0 },
  { SYS_futex, NEEDED_TO_OBSERVE, 4, FUTEX_WAIT },
  { SYS_clock_gettime, NEEDED_TO_SAMPLE, CLOCK_THREAD_CPUTIME_ID, 1 },
  { SYS_rt_sigaction, NEEDED_TO_SAMPLE, SIGBUS, 1 },
  { SYS_sigaltstack, NEEDED_TO_SAMPLE, 1, 0 },
  { SYS_pread64, NEEDED_TO_OBSERVE, 3, 1 },
  { SYS_mremap, NEEDED_TO_MAP, 4096, 4096 },
  { SYS_newfstatat, NEEDED_TO_GROW, -100, 1 },
  { SYS_truncate, NEEDED_TO_GROW, 1, 4096 },
  { SYS_close_range, SUSPECT, 0, -1 },
  { SYS_perf_event_open, SUSPECT, 1, 0 },
  { SYS_pipe2, SUSPECT, 1, 0 },
  { SYS_process_vm_readv, SUSPECT, 1, 1 },
  { SYS_unshare, SUSPECT, 0x400, 0 },
#ifdef SYS_arch_prctl
  OTHER (arch_prctl),
#endif
  OTHER (clock_getres),
  OTHER (faccessat),
  OTHER (fcntl),
  OTHER (fstat),
  OTHER (fstatfs),
  OTHER (ftruncate),
  OTHER (getcwd),
  OTHER (geteuid),
  OTHER (getgroups),
  OTHER (getppid),
  OTHER (getrusage),
  OTHER (kill),
  OTHER (linkat),
  OTHER (lseek),
  OTHER (madvise),
  OTHER (mkdirat),
  OTHER (munlock),
  OTHER (nanosleep),
  OTHER (prlimit64),
  OTHER (pwrite64),
  OTHER (read),
  OTHER (readlinkat),
  OTHER (renameat),
  OTHER (renameat2),
  OTHER (rt_sigpending),
  OTHER (rt_sigqueueinfo),
  OTHER (rt_sigtimedwait),
  OTHER (rt_tgsigqueueinfo),
  OTHER (sendfile),
  OTHER (tgkill),
  OTHER (timer_create),
  OTHER (timer_delete),
  OTHER (timer_settime),
  OTHER (uname),
  OTHER (unlinkat),
  OTHER (utimensat),
  OTHER (write),
  OTHER (writev),
};

_Static_assert(COUNT_OF (known_calls) <= 4UL * GATE_LETTERS,
               "each call has a bit in a description");

/* The known calls that an inherited filter does not allow.  */
static bool is_forbidden[COUNT_OF (known_calls)];
static bool has_inherited;

static struct restriction *restrictions;

/* What RESTRICTION does about CALL.  */
static uint32_t
action_of (const struct restriction *restriction, const long *call,
           enum bpf_arguments arguments)
{
  /* Headers before Linux 4.14 lack it.  */
  const uint32_t action_bits = 0xffff0000;
  struct seccomp_data data = { .nr = (int)call[0],
                               .arch = ARCH_SECCOMP,
                               .instruction_pointer = (uintptr_t)known_calls };
  if (!restriction->count)
    return SECCOMP_RET_KILL;
  memcpy (data.args, call + 1, sizeof data.args);
  return bpf_verdict (restriction->code, restriction->count, &data, arguments)
         & action_bits;
}

static bool
is_allowed_by (const struct restriction *restriction, const long *call)
{
  const uint32_t allow_and_log = 0x7ffc0000;
  uint32_t action = action_of (restriction, call, GIVEN_ARGUMENTS);
  return action == SECCOMP_RET_ALLOW || action == allow_and_log;
}

static bool
allows (const long *call)
{
  size_t row = has_inherited ? COUNT_OF (known_calls) - 1 : 0;
  while (row && known_calls[row].number != call[0])
    row--;
  if (is_forbidden[row])
    return false;
  for (const struct restriction *it = LOAD (restrictions); it; it = it->next)
    if (!LOAD (it->has_failed) && !is_allowed_by (it, call))
      return false;
  return true;
}

static void
forbid (size_t row)
{
  is_forbidden[row] = has_inherited = true;
  STORE (surroundings.allows, allows);
}

void
gate_init (const char *description)
{
  enum
  {
    RUNNING_ON_VALGRIND = 0x1001
  };
  surroundings.is_valgrind
      = arch_ask_valgrind ((uint64_t[6]){ RUNNING_ON_VALGRIND });
  for (size_t row = 0; description && row < COUNT_OF (known_calls); row++)
    if ((unsigned)(description[row / 4] - 'a') >> row % 4 & 1)
      forbid (row);
}

/* Make each call from *PROGRESS on, with arguments that it will reject.  If
   the child is killed, *PROGRESS tells its parent for what.  */
static void
try_calls (void *progress)
{
  SYSCALL (prctl, PR_SET_DUMPABLE, 0);
  for (volatile size_t *row = progress; *row < COUNT_OF (known_calls); ++*row)
    if (!(known_calls[*row].traits & UNTRIED))
      system_call (known_calls[*row].number, INT32_MIN, -1, -1, -1, -1, -1);
}

/* Return the first row that could not be tried.  */
static size_t
try_in_children (size_t *progress)
{
  while (*progress < COUNT_OF (known_calls))
    {
      /* A child that sends no signal as it ends is hidden from wait.  */
      long child = start_clone (0, NULL, NULL, try_calls, progress);
      if (child < 0 || VITAL_SYSCALL (wait4, child, 0, __WCLONE, 0) != child)
        break;
      if (*progress < COUNT_OF (known_calls))
        forbid ((*progress)++);
    }
  return *progress;
}

void
gate_probe (void)
{
  if (surroundings.is_valgrind || SYSCALL (prctl, PR_GET_SECCOMP) <= 0)
    return;
  size_t untried = 0;
  /* The first child in a new PID namespace ends it by exiting.  While such a
     namespace awaits the process's children, no thread can be started.  */
  long page = may_call ((long[7]){ SYS_wait4 }) && can_start_thread ()
                  ? SYSCALL (mmap, 0, sizeof untried, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                  : 0;
  if (page > 0)
    {
      untried = try_in_children ((size_t *)page);
      SYSCALL (munmap, page, sizeof untried);
    }
  for (size_t row = untried; row < COUNT_OF (known_calls); row++)
    if (known_calls[row].traits & SUSPECT)
      forbid (row);
}

static bool
allows_known (const struct known_call *known, const struct restriction *coming)
{
  long call[7] = { known->number, known->first, known->second };
  return allows (call) && (!coming || is_allowed_by (coming, call));
}

bool
gate_meets (int need, const struct restriction *coming)
{
  for (size_t row = 0; row < COUNT_OF (known_calls); row++)
    if (known_calls[row].traits & need
        && !allows_known (&known_calls[row], coming))
      return false;
  return true;
}

void
gate_restrict (struct restriction *restriction)
{
  restriction->next = LOAD (restrictions);
  while (!__atomic_compare_exchange_n (&restrictions, &restriction->next,
                                       restriction, false, __ATOMIC_RELEASE,
                                       __ATOMIC_ACQUIRE))
    ;
  STORE (surroundings.allows, allows);
}

bool
gate_has_own_restrictions (void)
{
  return LOAD (restrictions);
}

/* A description has no room for arguments, so a call is left out if it would
   be punished with some.  */
static bool
is_safe_to_pass_on (const struct known_call *known)
{
  for (const struct restriction *it = LOAD (restrictions); it; it = it->next)
    if (!LOAD (it->has_failed)
        && (int32_t)action_of (it, (long[7]){ known->number }, WORST_ARGUMENTS)
               <= (int32_t)SECCOMP_RET_TRAP)
      return false;
  return allows_known (known, NULL);
}

void
gate_describe (char description[GATE_LETTERS])
{
  char letters[GATE_LETTERS];
  memset (letters, 'a', sizeof letters);
  for (size_t row = 0; row < COUNT_OF (known_calls); row++)
    if (!is_safe_to_pass_on (&known_calls[row]))
      letters[row / 4] = (char)(letters[row / 4] + (1 << row % 4));
  memcpy (description, letters, sizeof letters);
}
