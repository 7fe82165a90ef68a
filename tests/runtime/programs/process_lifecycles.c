/* The ways in which processes begin and end.  */

#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>

static VISIBLE void
in_child (void)
{
  steps (7);
  work (0.1);
}

/* So that a test can see whether its calls are repeated.  */
static VISIBLE void
in_parent (void)
{
  steps (100);
}

static void
child (void)
{
  in_child ();
}

static void
fork_with (pid_t (*how) (void))
{
  in_parent ();
  pid_t pid = how ();
  if (!pid)
    {
      in_child ();
      _exit (0);
    }
  expect_success_of (pid);
  in_parent ();
}

static pid_t
raw_fork (void)
{
  return (pid_t)syscall (SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

static void
by_fork (void)
{
  fork_with (fork);
}

static void
by_raw_fork (void)
{
  fork_with (raw_fork);
}

/* Old kernels and some containers refuse clone3.  */
static pid_t
newest_raw_fork (void)
{
  enum
  {
    CLONE3 = 435,
    EXIT_SIGNAL = 4
  };
  unsigned long long arguments[8] = { [EXIT_SIGNAL] = SIGCHLD };
  pid_t pid = (pid_t)syscall (CLONE3, arguments, sizeof arguments);
  return pid < 0 ? raw_fork () : pid;
}

static void
by_clone3 (void)
{
  fork_with (newest_raw_fork);
}

static void
by_bare_fork (void)
{
#if __GLIBC_PREREQ(2, 34)
  fork_with (_Fork);
#else
  fork_with (raw_fork);
#endif
}

static pid_t
vfork_and_exec (void)
{
  /* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork) */
  pid_t pid = vfork ();
  if (!pid)
    {
      execl (own_path, own_path, "child", NULL);
      _exit (1);
    }
  return pid;
}

static void
by_vfork (void)
{
  fork_with (vfork_and_exec);
}

static pid_t
spawn (void)
{
  pid_t pid = -1;
  posix_spawn (&pid, own_path, NULL, NULL,
               (char *[]){ own_path, "child", NULL }, environ);
  return pid;
}

static void
by_spawn (void)
{
  fork_with (spawn);
}

static void
by_system (void)
{
  in_parent ();
  EXPECT (system ("cd / && exec \"$OLDPWD\"/lives child") == 0);
  in_parent ();
}

/* Standard output stays open, so that the test can wait for its end.  */
static void
by_daemon (void)
{
  in_parent ();
  in_parent ();
  EXPECT (!daemon (0, 1));
  in_child ();
}

static void *
fork_here (void *unused)
{
  fork_with (fork);
  return unused;
}

static void
from_thread (void)
{
  in_threads (1, fork_here, NULL);
}

static void
exec_as (const char *how, char *path)
{
  char *words[] = { path, "child", NULL };
  if (!strcmp (how, "execl"))
    execl (path, path, "child", NULL);
  if (!strcmp (how, "execlp"))
    execlp (path, path, "child", NULL);
  if (!strcmp (how, "execle"))
    execle (path, path, "child", NULL, environ);
  if (!strcmp (how, "execv"))
    execv (path, words);
  if (!strcmp (how, "execvp"))
    execvp (path, words);
  if (!strcmp (how, "execve"))
    execve (path, words, environ);
  if (!strcmp (how, "execvpe"))
    execvpe (path, words, environ);
  if (!strcmp (how, "fexecve") && !access (path, X_OK))
    fexecve (open (path, O_RDONLY), words, environ);
  if (!strcmp (how, "SYS_execve"))
    syscall (SYS_execve, path, words, environ);
#ifdef SYS_execveat
  if (!strcmp (how, "SYS_execveat"))
    syscall (SYS_execveat, AT_FDCWD, path, words, environ, 0);
#endif
  if (!strcmp (how, "emptied"))
    execve (path, words, (char *[]){ NULL });
  if (!strcmp (how, "only_audit"))
    execve (path, words,
            (char *[]){ getenv ("LD_AUDIT") - strlen ("LD_AUDIT="), NULL });
}

static void
replace (void)
{
  in_parent ();
  work (0.05);
  exec_as (scene_arguments[0], "./no such program");
  EXPECT (errno == ENOENT);
  in_parent ();
  exec_as (scene_arguments[0], scene_arguments[1]);
  EXPECT (!"a return from exec");
}

static void *
outlive_main (void *unused)
{
  in_child ();
  return unused;
}

static void
main_leaves (void)
{
  pthread_t thread;
  EXPECT (!pthread_create (&thread, NULL, outlive_main, NULL));
  pthread_exit (NULL);
}

static void
ending (void)
{
  const char *how = scene_arguments[0];
  in_child ();
  if (!strcmp (how, "_exit"))
    _exit (5);
  if (!strcmp (how, "quick_exit"))
    quick_exit (5);
  if (!strcmp (how, "exit_group"))
    syscall (SYS_exit_group, 5);
  if (!strcmp (how, "thread_exit"))
    syscall (SYS_exit, 5);
  if (!strcmp (how, "abort"))
    abort ();
  raise ((int)strtol (how, NULL, 10));
  exit (5);
}

/* As login and many daemons do before they show a title in ps.  */
static void
clear_title (void)
{
  char **last = environ;
  while (last[1])
    last++;
  memset (own_path, 0, *last + strlen (*last) - own_path);
  in_child ();
}

MAIN_OF_SCENES (SCENE (clear_title), SCENE (child), SCENE (by_fork),
                SCENE (by_raw_fork), SCENE (by_clone3), SCENE (by_bare_fork),
                SCENE (by_vfork), SCENE (by_spawn), SCENE (by_system),
                SCENE (by_daemon), SCENE (from_thread), SCENE (replace),
                SCENE (main_leaves), SCENE (ending))
