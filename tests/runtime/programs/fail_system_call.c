/* fail_system_call MODULE NUMBER TURN ERROR COMMAND...: run COMMAND under the
   audit module MODULE, whose own system call NUMBER fails with ERROR the
   TURNth time that any process makes it, or always if TURN is 0.  The file
   "calls" gets a line for each call of the module's: its number, its offset in
   the module, and whether it was made to fail.  For x86-64.  */

#include "expect.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/user.h>

enum
{
  MAX_TASKS = 1024,
  CANNOT_TRACE = 77,
  CALL_STOP = SIGTRAP | 0x80
};

struct task
{
  pid_t tid;
  bool in_call;
  bool must_fail;
  unsigned long start, end; /* Of the module.  */
};

static const char *module;
static long number, turn, error, turns_seen;
static FILE *calls;

static struct task *
task_of (pid_t tid)
{
  static struct task tasks[MAX_TASKS];
  struct task *task = tasks;
  while (task->tid && task->tid != tid)
    EXPECT (++task < tasks + MAX_TASKS);
  task->tid = tid;
  return task;
}

static void
find_module (struct task *task)
{
  char line[4096], *rest;
  snprintf (line, sizeof line, "/proc/%d/maps", task->tid);
  FILE *maps = fopen (line, "r");
  unsigned long first = 0;
  while (maps && fgets (line, sizeof line, maps))
    if (strstr (line, module))
      {
        unsigned long start = strtoul (line, &rest, 16);
        first = first ? first : start;
        if (strstr (rest, " r-xp "))
          {
            task->start = first;
            task->end = strtoul (rest + 1, NULL, 16);
          }
      }
  if (maps)
    fclose (maps);
}

/* The first two never return, and the third is the program's own wait.  munmap
   fails only where it splits a mapping, so never for the one page that keeps a
   perf event open.  */
static bool
can_fail (long call, unsigned long long size)
{
  return call != SYS_rt_sigreturn && call != SYS_exit
         && call != SYS_restart_syscall
         && !(call == SYS_munmap && size == (unsigned)getpagesize ());
}

static void
enter_call (struct task *task)
{
  struct user_regs_struct now = { 0 };
  ptrace (PTRACE_GETREGS, task->tid, 0, &now);
  long call = (long)now.orig_rax;
  if (!task->end)
    find_module (task);
  task->must_fail = false;
  if (now.rip < task->start || now.rip >= task->end
      || !can_fail (call, now.rsi))
    return;
  task->must_fail = call == number && (!turn || ++turns_seen == turn);
  fprintf (calls, "%ld %llu %d\n", call, now.rip - task->start,
           task->must_fail);
  /* Linux frees a descriptor even when close fails.  */
  if (task->must_fail && call != SYS_close)
    ptrace (PTRACE_POKEUSER, task->tid,
            offsetof (struct user_regs_struct, orig_rax), -1L);
}

/* Return the signal with which TASK is to go on.  */
static long
on_stop (struct task *task, int status)
{
  int event = status >> 16;
  if (event == PTRACE_EVENT_EXEC)
    task->end = 0;
  if (WSTOPSIG (status) != CALL_STOP)
    return event || WSTOPSIG (status) == SIGSTOP ? 0 : WSTOPSIG (status);
  task->in_call = !task->in_call;
  if (task->in_call)
    enter_call (task);
  else if (task->must_fail)
    ptrace (PTRACE_POKEUSER, task->tid,
            offsetof (struct user_regs_struct, rax), -error);
  return 0;
}

static pid_t
start (char **command)
{
  int status;
  pid_t child = fork ();
  if (child == 0)
    {
      if (ptrace (PTRACE_TRACEME, 0, 0, 0))
        _exit (CANNOT_TRACE);
      raise (SIGSTOP);
      /* Without close_range, the module closes each possible descriptor.  */
      setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 64, 64 });
      setenv ("LD_AUDIT", module, 1);
      execv (command[0], command);
      _exit (127);
    }
  EXPECT (waitpid (child, &status, 0) == child);
  if (WIFEXITED (status))
    _exit (WEXITSTATUS (status));
  ptrace (PTRACE_SETOPTIONS, child, 0,
          PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK
              | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL);
  ptrace (PTRACE_SYSCALL, child, 0, 0);
  return child;
}

int
main (int argc, char **argv)
{
  EXPECT (argc > 5);
  module = argv[1];
  number = strtol (argv[2], NULL, 10);
  turn = strtol (argv[3], NULL, 10);
  error = strtol (argv[4], NULL, 10);
  pid_t first = start (argv + 5);
  EXPECT ((calls = fopen ("calls", "w")) != NULL);

  int status, ending = 0;
  for (pid_t tid; (tid = waitpid (-1, &status, __WALL)) > 0;)
    if (WIFSTOPPED (status))
      ptrace (PTRACE_SYSCALL, tid, 0, on_stop (task_of (tid), status));
    else if (tid == first)
      ending = status;
  EXPECT (errno == ECHILD && !fclose (calls));
  return WIFEXITED (ending) ? WEXITSTATUS (ending) : 128 + WTERMSIG (ending);
}
