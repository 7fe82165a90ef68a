/* Seeing processes fork, spawn and exit.  */

#include "libmcount/life/environment.h"
#include "libmcount/life/process.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/masks.h"
#include "libmcount/state/run.h"
#include "libmcount/wrap/wrapper.h"

#include <spawn.h>

/* A hook in an atfork handler may have started the child's profile already. */
static int
after_fork (int result, unsigned generation)
{
  if (result == 0 && generation == process_generation)
    process_start_child ();
  return result;
}

WRAPPER (int, fork, void)
{
  process_check_fork ();
  unsigned generation = process_generation;
  return after_fork (REAL (fork) (), generation);
}

ALIAS (__fork, fork);

WRAPPER (int, _Fork, void)
{
  process_check_fork ();
  unsigned generation = process_generation;
  return after_fork (REAL (_Fork) (), generation);
}

WRAPPER (int, forkpty, int *master, char *name, const void *modes,
         const void *size)
{
  process_check_fork ();
  unsigned generation = process_generation;
  return after_fork (REAL (forkpty) (master, name, modes, size), generation);
}

/* The parent does not come back, and the child may come back with -1.  */
WRAPPER (int, daemon, int keep_folder, int keep_descriptors)
{
  process_finish (GMON_STATE_EXITED);
  unsigned generation = process_generation;
  long parent = process_id ();
  int result = REAL (daemon) (keep_folder, keep_descriptors);
  if (process_id () == parent)
    process_resume ();
  else
    after_fork (0, generation);
  return result;
}

WRAPPER (void, _exit, int status)
{
  process_finish (GMON_STATE_EXITED);
  REAL (_exit) (status);
}

ALIAS (_Exit, _exit);

/* libc has the loader run our destructor only once it has been started, which
   is after the libraries' constructors.  */
WRAPPER (void, exit, int status)
{
  if (!run.has_reached_main)
    process_finish (GMON_STATE_EXITED);
  REAL (exit) (status);
}

WRAPPER (void, quick_exit, int status)
{
  process_finish (GMON_STATE_EXITED);
  REAL (quick_exit) (status);
}

/* The child inherits the mask and the ignored signals that the program
   believes it has.  */
#define SPAWNING(type, name, arguments, ...)                                  \
  WRAPPER (type, name, __VA_ARGS__)                                           \
  {                                                                           \
    run_mark_environment ();                                                  \
    signals_before_exec ();                                                   \
    signal_set blocked = masks_make_real ();                                  \
    type result = REAL (name) arguments;                                      \
    signals_after_exec ();                                                    \
    masks_pretend_again (blocked);                                            \
    return result;                                                            \
  }

#define POSIX_SPAWNING(name)                                                  \
  SPAWNING (                                                                  \
      int, name,                                                              \
      (pid, file, actions, attributes, words, run_marked (environment)),      \
      pid_t *pid, const char *file, const void *actions,                      \
      const void *attributes, char *const *words, char *const *environment)

POSIX_SPAWNING (posix_spawn)
POSIX_SPAWNING (posix_spawnp)
SPAWNING (void *, popen, (command, mode), const char *command,
          const char *mode)

/* This lasts too long to do without the ignored signals.  */
WRAPPER (int, system, const char *command)
{
  run_mark_environment ();
  signal_set blocked = masks_make_real ();
  int result = REAL (system) (command);
  masks_pretend_again (blocked);
  return result;
}
