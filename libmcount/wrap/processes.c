/* Seeing processes fork, spawn and exit.  */

#include "libmcount/base/bytes.h"
#include "libmcount/base/calls.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/text.h"
#include "libmcount/life/environment.h"
#include "libmcount/life/process.h"
#include "libmcount/sample/sampler.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/handlers.h"
#include "libmcount/signals/stack.h"
#include "libmcount/state/run.h"
#include "libmcount/wrap/wrapper.h"

#include CPU_HEADER (libmcount/base, machine.h)

#include <sched.h>
#include <spawn.h>
#include <sys/utsname.h>

/* Before Linux 4.19, a signal that arrives during a fork makes it start again,
   so one that takes longer than a tick would never end.  */
static bool
do_ticks_restart_fork (void)
{
  static int version;
  struct utsname system = { .release = "5.0" };
  if (!LOAD (version))
    {
      const char *at = system.release;
      SYSCALL (uname, &system);
      int major = (int)scan_number (&at, 10);
      at += *at == '.';
      STORE (version, 1000 * major + (int)scan_number (&at, 10));
    }
  return version < 4019;
}

/* Return the generation for after_fork.  */
static unsigned
before_fork (void)
{
  process_check_fork ();
  if (do_ticks_restart_fork ())
    sampler_hold_timer (true);
  return process_generation;
}

/* A hook in an atfork handler may have started the child's profile already. */
static int
after_fork (int result, unsigned generation)
{
  if (result == 0 && generation == process_generation)
    process_start_child ();
  else if (result != 0 && do_ticks_restart_fork ())
    sampler_hold_timer (false);
  return result;
}

WRAPPER (int, fork, void)
{
  unsigned generation = before_fork ();
  return after_fork (REAL (fork) (), generation);
}

ALIAS (__fork, fork);

WRAPPER (int, _Fork, void)
{
  unsigned generation = before_fork ();
  return after_fork (REAL (_Fork) (), generation);
}

WRAPPER (int, forkpty, int *master, char *name, const void *modes,
         const void *size)
{
  unsigned generation = before_fork ();
  return after_fork (REAL (forkpty) (master, name, modes, size), generation);
}

struct clone_start
{
  int (*routine) (void *);
  void *argument;
};

static void
start_clone_profile (void *unused)
{
  (void)unused;
  process_start_child ();
}

static void
finish_clone_profile (void *unused)
{
  (void)unused;
  process_finish (GMON_STATE_EXITED);
}

/* The stack that the program gives to clone may be tiny.  */
static void
on_own_stack (void (*work) (void *))
{
  const stack_t *ours = &current_thread->signal_stack->ours;
  signal_set mask = block_signals ();
  arch_call_on_stack (work, NULL, (char *)ours->ss_sp + ours->ss_size);
  restore_signals (mask);
}

static int
run_clone (void *pointer)
{
  const struct clone_start *start = pointer;
  on_own_stack (start_clone_profile);
  current_thread->outer_caller = (uintptr_t)CALLER;
  int status = start->routine (start->argument);
  on_own_stack (finish_clone_profile);
  return status;
}

/* A child that shares the memory, or that is given other thread-local storage,
   can have no state of its own.  */
WRAPPER (int, clone, int (*routine) (void *), void *stack, int flags,
         void *argument, int *parent_tid, void *tls, int *child_tid)
{
  if (!routine || flags & (CLONE_VM | CLONE_SETTLS) || !current_thread)
    return REAL (clone) (routine, stack, flags, argument, parent_tid, tls,
                         child_tid);
  struct clone_start start = { routine, argument };
  unsigned generation = before_fork ();
  return after_fork (REAL (clone) (run_clone, stack, flags, &start, parent_tid,
                                   tls, child_tid),
                     generation);
}

ALIAS (__clone, clone);

/* The parent does not come back, and the child may come back with -1.  */
WRAPPER (int, daemon, int keep_folder, int keep_descriptors)
{
  process_finish (GMON_STATE_EXITED);
  unsigned generation = before_fork ();
  long parent = process_id ();
  int result = REAL (daemon) (keep_folder, keep_descriptors);
  if (after_fork (process_id () == parent, generation))
    process_resume ();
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

#define SHELL_PROGRAM(command)                                                \
  ("/bin/sh", (char *[]){ (char *)(command), NULL }, NULL)

/* The child inherits the mask and the ignored signals that the program
   believes it has.  PROGRAM holds the arguments for run_expect_program.  */
#define SPAWNING(type, name, program, arguments, ...)                         \
  WRAPPER (type, name, __VA_ARGS__)                                           \
  {                                                                           \
    run_expect_program program;                                               \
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
      int, name, (file, words, environment_or_empty (environment)),           \
      (pid, file, actions, attributes, words, run_marked (environment)),      \
      pid_t *pid, const char *file, const void *actions,                      \
      const void *attributes, char *const *words, char *const *environment)

POSIX_SPAWNING (posix_spawn)
POSIX_SPAWNING (posix_spawnp)
POSIX_SPAWNING (pidfd_spawn)
POSIX_SPAWNING (pidfd_spawnp)
SPAWNING (void *, popen, SHELL_PROGRAM (command), (command, mode),
          const char *command, const char *mode)
ALIAS (_IO_popen, popen);
SPAWNING (int, wordexp, SHELL_PROGRAM (words), (words, found, flags),
          const char *words, void *found, int flags)

/* The runtime cannot do without its signals for as long as the command may
   take, so the shell is told to ignore what the program ignores.  */
WRAPPER (int, system, const char *command)
{
  run_expect_program SHELL_PROGRAM (command);
  signal_set ignored = command ? handlers_ignored () : 0;
  /* The kernel would refuse a longer word in any case.  */
  size_t length = ignored ? lesser (strlen (command), 1 << 17) : 0;
  char buffer[length + 40];
  if (ignored)
    {
      struct text text = TEXT_IN (buffer);
      text_add (&text, "trap ''");
      for (; ignored; ignored &= ignored - 1)
        {
          text_add (&text, " ");
          text_add_number (&text, __builtin_ctzll (ignored) + 1);
        }
      text_add (&text, "; ");
      text_add (&text, command);
      command = text.overflowed ? command : buffer;
    }
  run_mark_environment ();
  signal_set blocked = masks_make_real ();
  int result = REAL (system) (command);
  masks_pretend_again (blocked);
  return result;
}

/* Before glibc 2.34, libpthread has a fork and a system that call these.  */
ALIAS (__libc_fork, fork);
ALIAS (__libc_system, system);

/* Memory checkers have libc free all that it holds, at the very end.  Under
   any auditor, that includes blocks which came from ld.so's own allocator, and
   libc's free aborts for those.  Valgrind's only complains.  */
WRAPPER (void, __libc_freeres, void)
{
  enum
  {
    CHANGE_ERROR_DISABLEMENT = 0x1801
  };
  if (!surroundings.is_valgrind)
    return;
  arch_ask_valgrind ((uint64_t[6]){ CHANGE_ERROR_DISABLEMENT, 1 });
  REAL (__libc_freeres) ();
  arch_ask_valgrind ((uint64_t[6]){ CHANGE_ERROR_DISABLEMENT, UINT64_MAX });
}
