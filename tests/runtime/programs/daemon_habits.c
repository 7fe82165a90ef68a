/* What daemons do to their surroundings.  */

#include "work.h"

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

static VISIBLE void
nap (void)
{
  EXPECT (!usleep (200000));
}

static void
serve (void)
{
  steps (10);
  in_threads (1, worker, NULL);
  nap ();
}

/* Every number that we could have held now means the program's own file.  */
static void
reuse_descriptors (void)
{
  struct stat status;
  int own = open ("own", O_RDWR | O_CREAT, 0600);
  for (int fd = 0; fd < 200; fd++)
    EXPECT (fd == own || dup2 (own, fd) == fd);
  EXPECT (!chdir ("/"));
  serve ();
  for (int fd = 0; fd < 200; fd++)
    EXPECT (!fstat (fd, &status) && status.st_size == 0);
  EXPECT (open ("/", O_RDONLY) == 200);
}

static void
exhaust_descriptors (void)
{
  EXPECT (!setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 16, 16 }));
  while (dup (0) >= 0)
    continue;
  serve ();
}

static void *
take_lowest_descriptor (void *unused)
{
  double start = seconds_on (CLOCK_MONOTONIC);
  while (seconds_on (CLOCK_MONOTONIC) - start < 0.5)
    EXPECT (dup (0) == 3 && !close (3));
  return unused;
}

static void *
brief_worker (void *unused)
{
  work (0.01);
  return unused;
}

static void
lowest_descriptor (void)
{
  pthread_t taker;
  EXPECT (!pthread_create (&taker, NULL, take_lowest_descriptor, NULL));
  for (int i = 0; i < 30; i++)
    in_threads (1, brief_worker, NULL);
  EXPECT (!pthread_join (taker, NULL));
}

/* Print what /proc says of each thread's privileges.  */
static void
print_privileges (DIR *tasks)
{
  for (struct dirent *task; (task = readdir (tasks));)
    {
      char line[300];
      snprintf (line, sizeof line, "%s/status", task->d_name);
      int fd = task->d_name[0] == '.' ? -1
                                      : openat (dirfd (tasks), line, O_RDONLY);
      FILE *status = fd < 0 ? NULL : fdopen (fd, "r");
      while (status && fgets (line, sizeof line, status))
        if (strstr (line, "Uid:") == line || strstr (line, "Gid:") == line
            || strstr (line, "Groups:") || strstr (line, "CapPrm:")
            || strstr (line, "NoNewPrivs:"))
          fputs (line, stdout);
      if (status)
        fclose (status);
    }
}

static void
drop_privileges (void)
{
  DIR *tasks = opendir ("/proc/self/task");
  EXPECT (tasks && !mkdir ("jail", 0755) && !chroot ("jail") && !chdir ("/"));
  EXPECT (!prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  EXPECT (!setgroups (1, (gid_t[]){ 4242 }) && !setgid (4242)
          && !setuid (4242));
  print_privileges (tasks);
  serve ();
}

static void
enter_user_namespace (void)
{
  if (unshare (CLONE_NEWUSER))
    exit (77);
  serve ();
}

static void
lock_memory (void)
{
  if (mlockall (MCL_CURRENT | MCL_FUTURE))
    exit (77);
  serve ();
}

static void
lose_the_profile (void)
{
  steps (10);
  EXPECT (!truncate ("gmon.out", 0));
  serve ();
}

/* No hook runs in between, so a sample is the first to find out.  */
static void
lose_it_to_a_sample (void)
{
  spend (0.02);
  EXPECT (!truncate ("gmon.out", 0));
  spend (0.05);
}

static void
lose_it_on_a_small_stack (void)
{
  stack_t stack;
  void *memory = use_small_signal_stack ();
  lose_it_to_a_sample ();
  EXPECT (!sigaltstack (NULL, &stack) && stack.ss_sp == memory);
}

MAIN_OF_SCENES (SCENE (lose_it_to_a_sample), SCENE (lose_it_on_a_small_stack),
                SCENE (serve), SCENE (reuse_descriptors),
                SCENE (exhaust_descriptors), SCENE (lowest_descriptor),
                SCENE (drop_privileges), SCENE (enter_user_namespace),
                SCENE (lock_memory), SCENE (lose_the_profile))
