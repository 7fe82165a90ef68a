/* Seeing the program wait for its children, whose CPU time is only then known
   in full.  */

#include "libmcount/life/process.h"
#include "libmcount/sample/credit.h"
#include "libmcount/sample/seams.h"
#include "libmcount/state/run.h"
#include "libmcount/state/thread.h"
#include "libmcount/wrap/wrapper.h"

#include <sys/wait.h>

/* How many of these calls have begun.  */
static unsigned calls;

struct reaping
{
  unsigned call;
  int64_t before; /* What children_time gave, or -1 if it is not wanted.  */
};

static struct reaping
begin_reaping (void)
{
  bool is_wanted = run.settings.hz && run.settings.clock == GMON_CLOCK_CPU
                   && !LOAD (has_other_threads) && process_owns_memory ();
  return (struct reaping){ ATOMIC_ADD (calls, 1),
                           is_wanted ? children_time () : -1 };
}

/* The growth of children_time is that of PID, unless another thread or a
   signal handler has reaped a child meanwhile.  */
static void
end_reaping (struct reaping reaping, long pid)
{
  if (pid > 0 && run.settings.hz)
    credit_share_with_children ();
  if (pid <= 0 || reaping.before < 0)
    return;
  signal_set mask = block_signals ();
  int64_t total = children_time () - reaping.before;
  if (total > 0 && reaping.call == LOAD (calls) && !LOAD (has_other_threads))
    charge_end_of_child (pid, total);
  restore_signals (mask);
}

/* These all take their arguments in the same registers.  */
#define REAPING(name, pid)                                                    \
  WRAPPER (int, name, long a, long b, long c, long d)                         \
  {                                                                           \
    struct reaping reaping = begin_reaping ();                                \
    int result = REAL (name) (a, b, c, d);                                    \
    end_reaping (reaping, pid);                                               \
    return result;                                                            \
  }

REAPING (wait, result)
REAPING (wait3, result)
REAPING (wait4, result)
REAPING (waitpid, result)
REAPING (waitid, !result && c ? ((const siginfo_t *)c)->si_pid : 0)
