/* What takes the place of glibc's own profiling runtime, and what
   gmon-multi.h finds.  */

#include "gmon/gmon-multi.h"
#include "libmcount/base/lock.h"
#include "libmcount/count/arcs.h"
#include "libmcount/life/process.h"
#include "libmcount/state/thread.h"
#include "libmcount/store/snapshot.h"
#include "libmcount/wrap/wrapper.h"

#include CPU_HEADER (libmcount/base, machine.h)

BIND (mcount, hook_mcount, WRAP_EVERY_VERSION);
BIND (_mcount, hook_mcount, WRAP_EVERY_VERSION);
BIND (__cyg_profile_func_enter, hook_enter, WRAP_EVERY_VERSION);
#ifdef ARCH_HAS_FENTRY
BIND (__fentry__, hook_fentry, WRAP_EVERY_VERSION);
#endif

static void
do_nothing (void)
{
}

BIND (__monstartup, do_nothing, WRAP_EVERY_VERSION);
BIND (monstartup, do_nothing, WRAP_EVERY_VERSION);
BIND (_mcleanup, do_nothing, WRAP_EVERY_VERSION);

WRAPPER_FOR (WRAP_EVERY_VERSION, void, moncontrol, int on)
{
  process_check_fork ();
  set_recording (on);
}

static long
snapshot_to (void *path)
{
  return write_snapshot (&own_store, path);
}

static int
snapshot (const char *path)
{
  process_check_fork ();
  signal_set mask = block_signals ();
  long error = with_own_descriptors (snapshot_to, (void *)path);
  restore_signals (mask);
  return (int)-error;
}

WRAPPER (unsigned long, getauxval, unsigned long type)
{
  static const struct gmon_multi_runtime runtime
      = { sizeof runtime, wrap_moncontrol, snapshot };
  return type == GMON_MULTI_KEY ? (unsigned long)&runtime
                                : REAL (getauxval) (type);
}
