#include "libmcount/sample/seams.h"

#include "libmcount/base/clock.h"
#include "libmcount/base/text.h"
#include "libmcount/sample/sources.h"
#include "libmcount/state/process.h"
#include "libmcount/store/naming.h"

#include <fcntl.h>
#include <linux/limits.h>

/* A process that has used more without a profile has run another program.  */
#define LONGEST_START (10 * MILLISECOND)

/* The profile of a process's latest program.  */
struct latest
{
  long fd; /* Negative if there is none.  */
  struct gmon_process process;
};

int64_t
children_time (void)
{
  struct rusage usage = { 0 };
  SYSCALL (getrusage, RUSAGE_CHILDREN, &usage);
  return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * SECOND
         + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * MICROSECOND;
}

/* Put the file at PATH in *LATEST if it is a profile of PID, other than the
   one that is being written.  Return whether the file could be opened.  */
static bool
consider (const char *path, long pid, int mode, struct latest *latest)
{
  struct latest file;
  file.fd = SYSCALL (openat, AT_FDCWD, path,
                     mode | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file.fd < 0)
    return false;
  long unwanted = file.fd;
  if (read_first_process ((int)file.fd, &file.process)
      && file.process.run == run.id && file.process.pid == pid
      && file.process.start_ns != process_record->start_ns)
    {
      unwanted = latest->fd;
      *latest = file;
    }
  if (unwanted >= 0)
    SYSCALL (close, unwanted);
  return true;
}

/* Return false if the names of the files do not tell.  */
static bool
find_latest (long pid, int mode, struct latest *latest)
{
  static char buffer[PATH_MAX];
  struct text path = TEXT_IN (buffer);
  latest->fd = -1;
  if (!descendant_path (&run, pid, &path))
    return false;
  size_t stem = path.length;
  for (int number = 1;
       !path.overflowed && consider (buffer, pid, mode, latest); number++)
    {
      text_cut (&path, stem);
      text_add (&path, ".");
      text_add_number (&path, number);
    }
  return true;
}

/* How much of TOTAL the accounts of PROCESS lack, if it has closed them in
   this STATE.  */
static int64_t
unaccounted (const struct gmon_process *process, enum gmon_state state,
             int64_t total)
{
  int32_t rest
      = (int32_t)((uint32_t)(total / MICROSECOND) - process->accounted_us);
  return process->state == state && process->end_sample && rest > 0
             ? rest * MICROSECOND
             : 0;
}

int64_t
time_in_exec (int64_t now)
{
  struct latest before;
  if (run.is_first || !find_latest (process_record->pid, O_RDONLY, &before))
    return 0;
  if (before.fd < 0 && run.first_profile)
    consider (run.first_profile, process_record->pid, O_RDONLY, &before);
  /* A child of vfork or posix_spawn has no profile before its exec.  */
  if (before.fd < 0)
    return now < LONGEST_START ? now : 0;
  SYSCALL (close, before.fd);
  return lesser (now, unaccounted (&before.process, GMON_STATE_EXECED,
                                   now + children_time ()));
}

void
charge_end_of_child (long pid, int64_t total)
{
  struct latest child;
  if (!find_latest (pid, O_RDWR, &child) || child.fd < 0)
    return;
  int64_t rest = unaccounted (&child.process, GMON_STATE_EXITED, total),
          ns = 0;
  uint64_t offset = (uint64_t)child.process.end_sample * GMON_UNIT
                    + offsetof (struct gmon_sample, ns);
  /* A write beyond RLIMIT_FSIZE would raise a signal.  */
  if (rest && child.process.parent == process_record->pid
      && offset + sizeof ns <= resource_limit (RLIMIT_FSIZE)
      && SYSCALL (pread64, child.fd, &ns, sizeof ns, offset) == sizeof ns)
    {
      ns += rest;
      SYSCALL (pwrite64, child.fd, &ns, sizeof ns, offset);
    }
  SYSCALL (close, child.fd);
}
