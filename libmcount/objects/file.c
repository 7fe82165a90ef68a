#include "libmcount/objects/file.h"

#include "gmon/digest.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/objects/kept_builds.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  BLOCK_SIZE = 64 << 10
};

static uint64_t
stamp_of (const struct stat *status)
{
  return gmon_digest (status->st_size, &status->st_ctim,
                      sizeof status->st_ctim);
}

/* The whole file counts: two builds can differ in their symbols alone.  */
static bool
read_digest (int fd, uint64_t *digest)
{
  uint8_t *block = pages_map (BLOCK_SIZE);
  long count = BLOCK_SIZE;
  if (!block)
    return false;
  *digest = 0;
  for (off_t at = 0; count == BLOCK_SIZE; at += count)
    if ((count = SYSCALL (pread64, fd, block, BLOCK_SIZE, at)) > 0)
      *digest = gmon_digest (*digest, block, count);
  SYSCALL (munmap, block, BLOCK_SIZE);
  return count >= 0;
}

static void
identify_build (struct gmon_object *facts, int fd, const struct stat *status)
{
  if (status->st_size <= LARGEST_DIGESTED && read_digest (fd, &facts->digest))
    facts->flags |= GMON_OBJECT_DIGEST;
  else
    {
      facts->digest = stamp_of (status);
      facts->flags |= GMON_OBJECT_STAMP;
    }
}

/* The path of FD's file, until the next call, or NULL.  */
static const char *
real_path_of (int fd)
{
  static char path[PATH_MAX];
  char buffer[48];
  struct text link = TEXT_IN (buffer);
  text_add (&link, "/proc/thread-self/fd/");
  text_add_number (&link, fd);
  long length = SYSCALL (readlinkat, AT_FDCWD, buffer, path, sizeof path - 1);
  path[length > 0 ? length : 0] = 0;
  return *path == '/' ? path : NULL;
}

/* Packages put files there, and a program neither builds nor removes them.  */
static bool
is_in_system_folder (const char *path)
{
  static const char *const folders[]
      = { "/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib/",
          "/lib64/",  "/bin/",     "/sbin/",     "/nix/store/" };
  for (size_t i = 0; i < COUNT_OF (folders); i++)
    if (after_prefix (path, folders[i]))
      return true;
  return false;
}

/* A file that was made while the program ran is likely to be unpacked or
   generated code, which does not outlive it.  */
static bool
is_fleeting (const struct stat *status)
{
  static int64_t began;
  if (!began)
    began = clock_now (CLOCK_REALTIME);
  return !status->st_nlink
         || (began > 0
             && status->st_ctim.tv_sec * SECOND + status->st_ctim.tv_nsec
                    > began);
}

void
examine_file (struct object *model, const char *path)
{
  struct stat status = { 0 };
  /* The loader has just used a descriptor of the program's in the same way. */
  long fd
      = SYSCALL (openat, AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return;
  if (!SYSCALL (fstat, fd, &status))
    {
      const char *real = status.st_nlink ? real_path_of (fd) : NULL;
      if (real && !same_string (real, model->path))
        model->real_path = real;
      model->is_fleeting = is_fleeting (&status);
      model->is_packaged = is_in_system_folder (real ? real : model->path);
      if (!model->facts.build_id_size)
        identify_build (&model->facts, fd, &status);
      if (!model->is_packaged)
        keep_build (&model->facts, fd, &status);
    }
  SYSCALL (close, fd);
}

static const char *
place_of (const struct object *object)
{
  return object->real_path ? object->real_path : object->path;
}

bool
digest_stamped_file (const struct object *object, int64_t *budget,
                     uint64_t *digest)
{
  struct stat status = { 0 };
  long fd = SYSCALL (openat, AT_FDCWD, place_of (object),
                     O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return false;
  bool is_done = !SYSCALL (fstat, fd, &status) && status.st_size <= *budget
                 && read_digest (fd, digest) && !SYSCALL (fstat, fd, &status)
                 && stamp_of (&status) == object->facts.digest;
  if (is_done)
    *budget -= status.st_size;
  SYSCALL (close, fd);
  return is_done;
}

bool
file_is_gone (const struct object *object)
{
  return SYSCALL (faccessat, AT_FDCWD, place_of (object), F_OK) == -ENOENT;
}
