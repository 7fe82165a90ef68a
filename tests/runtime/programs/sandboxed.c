/* Programs that restrict their own system calls.  A filter is written as
   "only:NUMBER,..." to kill for all other calls, "kill:NUMBER,..." to kill for
   these, "refuse:NUMBER,..." to make these fail with ENOSYS, "deny:NUMBER,..."
   with EPERM, or "viewer" to kill for creating a file.  */

#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum
{
  NOT_PERMITTED = 77,
  SET_USER_DISPATCH = 59
};

static long
install (const struct sock_fprog *filter)
{
  EXPECT (!prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  return getenv ("BY_PRCTL")
             ? prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, filter)
             : syscall (SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_TSYNC, filter);
}

#define FIELD(name)                                                           \
  BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, name))

static void
forbid_creating (void)
{
  struct sock_filter rules[] = {
    FIELD (nr),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
    FIELD (args[2]),
    BPF_JUMP (BPF_JMP | BPF_JSET | BPF_K, O_CREAT, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  EXPECT (
      !install (&(struct sock_fprog){ sizeof rules / sizeof *rules, rules }));
}

static void
apply_filter (char *text)
{
  if (!strcmp (text, "viewer"))
    {
      forbid_creating ();
      return;
    }
  struct sock_filter rules[200] = { FIELD (nr) };
  unsigned short count = 1;
  unsigned listed = *text == 'o'   ? SECCOMP_RET_ALLOW
                    : *text == 'k' ? SECCOMP_RET_KILL_PROCESS
                    : *text == 'd' ? SECCOMP_RET_ERRNO | EPERM
                                   : SECCOMP_RET_ERRNO | ENOSYS;
  unsigned others
      = *text == 'o' ? SECCOMP_RET_KILL_PROCESS : SECCOMP_RET_ALLOW;
  for (text = strchr (text, ':'); *text;)
    {
      unsigned number = strtoul (text + 1, &text, 10);
      rules[count++] = (struct sock_filter)BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K,
                                                     number, 0, 1);
      rules[count++] = (struct sock_filter)BPF_STMT (BPF_RET | BPF_K, listed);
    }
  rules[count++] = (struct sock_filter)BPF_STMT (BPF_RET | BPF_K, others);
  EXPECT (!install (&(struct sock_fprog){ count, rules }));
}

/* Some 50 ms of work that needs no system call.  */
static VISIBLE void
inside (void)
{
  for (long i = 0; i < 150000000; i++)
    SIDE_EFFECT ();
  steps (5);
}

static void
finish (long exit_call)
{
  inside ();
  EXPECT (write (1, "done\n", 5) == 5);
  syscall (exit_call, 0);
}

static void
filtered (void)
{
  work (0.05);
  apply_filter (scene_arguments[0]);
  inside ();
  EXPECT (write (1, "done\n", 5) == 5);
}

static void *
spin (void *is_running)
{
  for (;;)
    *(volatile bool *)is_running = true;
  return NULL;
}

static void
filtered_with_thread (void)
{
  static volatile bool is_running;
  pthread_t thread;
  EXPECT (!pthread_create (&thread, NULL, spin, (void *)&is_running));
  while (!is_running)
    sched_yield ();
  filtered ();
}

static void
filtered_parent (void)
{
  apply_filter (scene_arguments[0]);
  pid_t child = fork ();
  if (!child)
    finish (SYS_exit_group);
  expect_success_of (child);
}

static void
strict (void)
{
  work (0.05);
  EXPECT (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_STRICT, 0, 0, 0));
  finish (SYS_exit);
}

/* No handler is set, so any call while the selector is 1 ends the process.  */
static void
dispatched (void)
{
  static volatile char selector;
  work (0.05);
  if (prctl (SET_USER_DISPATCH, 1, 0, 0, &selector))
    exit (NOT_PERMITTED);
  selector = 1;
  inside ();
  selector = 0;
  puts ("done");
}

/* On x86-64, the vDSO's clocks fault after this.  Other CPUs refuse it.  */
static void
without_time_stamps (void)
{
  prctl (PR_SET_TSC, PR_TSC_SIGSEGV, 0, 0, 0);
  EXPECT (!usleep (1000));
  finish (SYS_exit_group);
}

/* These are how libseccomp and sshd find out what the kernel can do.  */
static void
only_asking (void)
{
  EXPECT (syscall (SYS_seccomp, SECCOMP_SET_MODE_STRICT, 1, NULL) == -1);
  EXPECT (install (NULL) == -1 && errno == EFAULT);
  EXPECT (install (&(struct sock_fprog){ 1, NULL }) == -1);
  inside ();
}

static void
launch (void)
{
  apply_filter (scene_arguments[0]);
  execvp (scene_arguments[1], scene_arguments + 1);
  EXPECT (!"the command starts");
}

/* With a command, that is what starts the namespace's first process.  */
static void
new_pid_namespace (void)
{
  if (unshare (CLONE_NEWUSER | CLONE_NEWPID))
    exit (NOT_PERMITTED);
  if (scene_arguments[0])
    execv (scene_arguments[0], scene_arguments);
}

static void
fork_first_process (void)
{
  work (0.03);
  pid_t child = fork ();
  if (!child)
    _exit (getpid () != 1);
  expect_success_of (child);
}

static void
fork_in_new_pid_namespace (void)
{
  new_pid_namespace ();
  fork_first_process ();
}

static void
two_threads (void)
{
  in_threads (1, worker, NULL);
  usleep (50000);
  inside ();
}

MAIN_OF_SCENES (SCENE (filtered), SCENE (filtered_with_thread),
                SCENE (filtered_parent), SCENE (strict), SCENE (dispatched),
                SCENE (without_time_stamps), SCENE (only_asking),
                SCENE (launch), SCENE (new_pid_namespace),
                SCENE (fork_first_process), SCENE (fork_in_new_pid_namespace),
                SCENE (two_threads))
