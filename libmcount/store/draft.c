#include "libmcount/store/draft.h"

#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/store/file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/stat.h>

enum
{
  ATTEMPTS = 16,
  /* Daemons clear their umask, and whoever can write the file writes into the
     process's memory.  */
  FILE_MODE = 0664
};

static long
lock_file (int fd, int command, struct flock *lock)
{
  *lock = (struct flock){ .l_type = F_WRLCK };
  return SYSCALL (fcntl, fd, command, lock);
}

long
draft_create (struct draft *draft, const char *target)
{
  long fd = -EEXIST;
  for (int attempt = 0; fd == -EEXIST && attempt < ATTEMPTS; attempt++)
    {
      struct text path = TEXT_IN (draft->path);
      text_add_bytes (&path, target, base_name (target) - target);
      text_add (&path, ".gmon-");
      text_add_number (&path, clock_now (CLOCK_REALTIME) + attempt);
      fd = path.overflowed
               ? -ENAMETOOLONG
               : SYSCALL (openat, AT_FDCWD, draft->path,
                          O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    }
  if (fd < 0)
    return fd;
  draft->fd = fd;
  draft->named = draft->keeps_old = false;
  /* On a file system without locks, the process merely looks ended.  */
  struct flock lock;
  lock_file (draft->fd, F_OFD_SETLK, &lock);
  return 0;
}

static long
rename_draft (const struct draft *draft, const char *target, int flags)
{
  return flags ? SYSCALL (renameat2, AT_FDCWD, draft->path, AT_FDCWD, target,
                          flags)
               : SYSCALL (renameat, AT_FDCWD, draft->path, AT_FDCWD, target);
}

static long
look_at (const char *path, struct stat *status)
{
  return SYSCALL (newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

long
draft_name (struct draft *draft, const char *target)
{
  long error = rename_draft (draft, target, RENAME_NOREPLACE);
  draft->named = !error;
  if (!error || error == -EEXIST)
    return error;
  /* NFS has no such renaming.  The draft's own name goes when it is closed. */
  error = SYSCALL (linkat, AT_FDCWD, draft->path, AT_FDCWD, target, 0);
  if (!error || error == -EEXIST)
    return error;
  struct stat status;
  return look_at (target, &status) ? rename_draft (draft, target, 0) : -EEXIST;
}

long
draft_name_freely (struct draft *draft, struct text *path)
{
  size_t stem = path->length;
  for (uint64_t number = 1; !path->overflowed; number++)
    {
      long error = draft_name (draft, path->start);
      if (error != -EEXIST)
        return error;
      text_cut (path, stem);
      text_add (path, ".");
      text_add_number (path, number);
    }
  return -ENAMETOOLONG;
}

bool
read_first_process (int fd, struct gmon_process *process)
{
  struct gmon_header header = { 0 };
  SYSCALL (pread64, fd, &header, sizeof header, 0);
  return header.version == GMON_FORMAT_VERSION
         && SYSCALL (pread64, fd, process, sizeof *process, header.first)
                == sizeof *process;
}

long
move_aside (const char *path, uint32_t pid)
{
  /* The calling thread's stack may be too small for paths.  */
  struct
  {
    struct draft old;
    char buffer[PATH_MAX];
  } *room = pages_map (sizeof *room);
  if (!room)
    return -ENOMEM;
  struct text from = TEXT_IN (room->old.path), to = TEXT_IN (room->buffer);
  text_add (&from, path);
  text_add (&to, path);
  text_add (&to, ".");
  text_add_number (&to, pid);
  long error = draft_name_freely (&room->old, &to);
  if (!error && !room->old.named)
    SYSCALL (unlinkat, AT_FDCWD, path, 0);
  SYSCALL (munmap, room, sizeof *room);
  return error;
}

/* Lock the old file FD, so that only one run replaces it.  */
static long
seize (const struct draft *draft, int fd, const char *path)
{
  struct flock lock;
  struct stat opened = { 0 }, named = { 0 };
  if (lock_file (fd, F_OFD_SETLK, &lock) && !lock_file (fd, F_OFD_GETLK, &lock)
      && lock.l_type != F_UNLCK)
    return -EBUSY;
  if (SYSCALL (fstat, fd, &opened) || look_at (path, &named)
      || opened.st_ino != named.st_ino)
    return -EAGAIN;
  if (is_alive_elsewhere (opened.st_dev, opened.st_ino))
    return -EBUSY;
  struct gmon_process old = { 0 };
  bool is_profile = read_first_process (fd, &old);
  /* An image that was given a new environment does not know that it continues
     a run, but the file does.  */
  if (is_profile && old.state == GMON_STATE_EXECED && old.pid == process_id ())
    return -EBUSY;
  if (!draft->keeps_old)
    return 0;
  return move_aside (path, is_profile ? old.pid : 0) ? -EBUSY : -EAGAIN;
}

long
draft_judge (const char *target)
{
  struct stat status = { 0 };
  long error = look_at (target, &status);
  if (error || S_ISREG (status.st_mode) || S_ISLNK (status.st_mode))
    return error;
  return S_ISDIR (status.st_mode) ? -EISDIR : -ENODEV;
}

static long
replace_existing (struct draft *draft, const char *target)
{
  long error = draft_judge (target);
  if (error)
    return error == -ENOENT ? -EAGAIN : error;

  int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  long old = SYSCALL (openat, AT_FDCWD, target, flags | O_RDWR);
  if (old < 0)
    old = SYSCALL (openat, AT_FDCWD, target, flags | O_RDONLY);
  if (old >= 0)
    error = seize (draft, old, target);
  else if (old != -ELOOP && old != -EACCES)
    error = -EAGAIN;
  /* Renaming over a file makes ext4 write the new one out at once, which
     takes longer than a short command.  Exchanging does not.  */
  if (!error && rename_draft (draft, target, RENAME_EXCHANGE))
    error = rename_draft (draft, target, 0);
  if (old >= 0)
    SYSCALL (close, old);
  return error;
}

long
draft_replace (struct draft *draft, const char *target)
{
  for (int attempt = 0; attempt < ATTEMPTS; attempt++)
    {
      long error = draft_name (draft, target);
      if (error == -EEXIST)
        error = replace_existing (draft, target);
      if (error != -EAGAIN)
        return error;
    }
  return -EBUSY;
}

void
draft_close (struct draft *draft)
{
  SYSCALL (close, draft->fd);
  if (!draft->named)
    SYSCALL (unlinkat, AT_FDCWD, draft->path, 0);
}
