#include "libmcount/store/snapshot.h"

#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/store/draft.h"

#include <fcntl.h>
#include <sys/stat.h>

static long
write_at (int fd, const void *bytes, size_t size, uint64_t offset)
{
  for (size_t done = 0; done < size;)
    {
      long count = SYSCALL (pwrite64, fd, (const char *)bytes + done,
                            size - done, offset + done);
      if (count == -EFBIG)
        discard_signal (SIGXFSZ);
      if (count <= 0)
        return count ? count : -EIO;
      done += count;
    }
  return 0;
}

/* Copy the records, and then a header that says how many there were.  */
static long
copy_records (const struct store *store, int fd)
{
  struct gmon_header header = *store->header;
  header.length = header.used = LOAD (store->used);
  long error = 0;
  for (size_t done = 0, i = 0; !error && done < header.used; i++)
    {
      const struct piece *piece = &store->file.pieces[i];
      size_t size = lesser (piece->size, header.used - done);
      error = write_at (fd, piece->start, size, done);
      done += size;
    }
  return error ? error : write_at (fd, &header, sizeof header, 0);
}

static long
copy_profile (const struct store *store, int fd)
{
  uint32_t state = GMON_STATE_SNAPSHOT;
  long error = copy_records (store, fd);
  return error ? error
               : write_at (fd, &state, sizeof state,
                           store->header->first
                               + offsetof (struct gmon_process, state));
}

long
write_out (void *pointer)
{
  const struct store *store = pointer;
  struct stat status = { 0 };
  long fd = SYSCALL (openat, AT_FDCWD, store->path,
                     O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return fd;
  SYSCALL (fstat, fd, &status);
  long error = status.st_dev == store->file.device
                       && status.st_ino == store->file.inode
                   ? copy_records (store, fd)
                   : -ENOENT;
  SYSCALL (close, fd);
  return error;
}

long
write_snapshot (const struct store *store, const char *path)
{
  if (!store->header || !path)
    return store->header ? -EINVAL : -ENODATA;
  /* The calling thread's stack may be too small for a path.  */
  struct draft *draft = pages_map (sizeof *draft);
  if (!draft)
    return -ENOMEM;
  long error = draft_create (draft, path);
  if (!error)
    {
      error = copy_profile (store, draft->fd);
      if (!error)
        error = draft_replace (draft, path);
      draft_close (draft);
    }
  SYSCALL (munmap, draft, sizeof *draft);
  return error;
}
