#include "libmcount/store/snapshot.h"

#include "libmcount/base/pages.h"
#include "libmcount/store/draft.h"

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

static long
copy_profile (const struct gmon_header *live, int fd)
{
  struct gmon_header header = *live;
  uint32_t state = GMON_STATE_SNAPSHOT;
  header.length = header.used = LOAD (live->used);
  long error = write_at (fd, live, header.used, 0);
  if (!error)
    error = write_at (fd, &header, sizeof header, 0);
  if (!error)
    error = write_at (fd, &state, sizeof state,
                      header.first + offsetof (struct gmon_process, state));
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
      error = copy_profile (store->header, draft->fd);
      if (!error)
        error = draft_replace (draft, path);
      draft_close (draft);
    }
  SYSCALL (munmap, draft, sizeof *draft);
  return error;
}
