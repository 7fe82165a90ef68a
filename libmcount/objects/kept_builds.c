#include "libmcount/objects/kept_builds.h"

#include "gmon/settings.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <linux/limits.h>

static const char *folder;

/* The most that all processes may add before the cache is next trimmed.  */
static uint64_t budget;

void
kept_builds_init (void)
{
  const char *value = environment_value (KEEP_VARIABLE);
  budget = value ? scan_number (&value, 10) : 0;
  if (budget && after_prefix (value, ":/"))
    folder = keep_string (value + 1);
}

static bool
name_entry (struct text path, const char *prefix,
            const struct gmon_object *facts)
{
  text_add (&path, folder);
  text_add (&path, prefix);
  for (size_t i = 0; i < facts->build_id_size; i++)
    text_add_hex (&path, facts->build_id[i], 2);
  if (!facts->build_id_size)
    text_add_hex (&path, facts->digest, 16);
  return !path.overflowed;
}

/* Take SIZE bytes from the budget, if it has them.  The length of a file
   beside the folder counts the blocks that have been taken.  */
static bool
take_from_budget (uint64_t size)
{
  enum
  {
    BLOCK = 4096
  };
  static char buffer[PATH_MAX];
  struct text path = TEXT_IN (buffer);
  text_add (&path, folder);
  text_add (&path, ADDED_BYTES_SUFFIX);
  long fd = SYSCALL (openat, AT_FDCWD, buffer,
                     O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (fd < 0)
    return false;
  uint64_t blocks = SYSCALL (lseek, fd, 0, SEEK_END) + size / BLOCK + 1;
  bool is_taken = blocks <= budget / BLOCK
                  && blocks <= resource_limit (RLIMIT_FSIZE)
                  && !SYSCALL (ftruncate, fd, blocks);
  SYSCALL (close, fd);
  return is_taken;
}

static bool
copy (int from, int to, const struct stat *status)
{
  struct timespec times[] = { { .tv_nsec = UTIME_NOW }, status->st_mtim };
  off_t done = 0;
  while (done < status->st_size
         && SYSCALL (sendfile, to, from, &done, status->st_size - done) > 0)
    continue;
  return done == status->st_size && !SYSCALL (utimensat, to, 0, times, 0);
}

void
keep_build (const struct gmon_object *facts, int fd, const struct stat *status)
{
  static char entry[PATH_MAX], draft[PATH_MAX];
  struct stat kept = { 0 };
  uint64_t size = status->st_size;
  if (!folder || facts->flags & GMON_OBJECT_STAMP || size > budget
      || !name_entry (TEXT_IN (entry), "/", facts)
      || !name_entry (TEXT_IN (draft), "/new.", facts))
    return;
  /* strip keeps the build ID, so a larger file replaces a smaller.  */
  SYSCALL (newfstatat, AT_FDCWD, entry, &kept, 0);
  if (kept.st_size >= status->st_size || size > resource_limit (RLIMIT_FSIZE))
    return;
  /* Of many processes that meet a build at once, the first makes the draft. */
  long to = SYSCALL (openat, AT_FDCWD, draft,
                     O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (to < 0)
    return;
  bool is_whole = take_from_budget (size) && copy (fd, to, status);
  if (SYSCALL (close, to) || !is_whole
      || SYSCALL (renameat, AT_FDCWD, draft, AT_FDCWD, entry))
    SYSCALL (unlinkat, AT_FDCWD, draft, 0);
}
