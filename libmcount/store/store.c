#include "libmcount/store/store.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum
{
  /* No two threads' counters share a cache line.  */
  RECORD_ALIGNMENT = 64,
  SMALLEST_STEP = 8 << 10,
  LARGEST_STEP = 1 << 20,
  /* Other threads and late destructors record after the file is finished.  */
  ROOM_AFTER_FINISH = 256 << 10
};

struct store own_store;

/* Have disk blocks assigned to these pages, so that a full disk is an error
   here and not a SIGBUS later.  */
static bool
populate (char *start, size_t size)
{
  long result = SYSCALL (madvise, start, size, MADV_POPULATE_WRITE);
  if (result == 0 || result == -EFAULT)
    return result == 0;
  /* An older kernel can be made to write to each page instead.  */
  for (char *page = start; page < start + size; page += startup.page_size)
    {
      if (SYSCALL (rt_sigprocmask, SIG_BLOCK, 0, page, sizeof (signal_set)))
        return false;
      memset (page, 0, sizeof (signal_set));
    }
  return true;
}

static long
reserve_up_to (struct store *store, size_t end)
{
  end = lesser (round_up (end, startup.page_size), store->length);
  char *start = (char *)store->header + store->reserved;
  /* What is not reserved is inaccessible, so that mlockall passes it by.  */
  long error = SYSCALL (mprotect, start, end - store->reserved,
                        PROT_READ | PROT_WRITE);
  if (error)
    return error;
  if (!populate (start, end - store->reserved))
    return -ENOSPC;
  store->reserved = end;
  return 0;
}

static long
reserve (struct store *store, size_t end)
{
  if (end <= store->reserved)
    return 0;
  size_t step = lesser (greater (end / 4, SMALLEST_STEP), LARGEST_STEP);
  return reserve_up_to (store, greater (end, store->reserved + step))
             ? reserve_up_to (store, end)
             : 0;
}

static void
choose_length (struct store *store, uint64_t max_size)
{
  uint64_t file_limit = resource_limit (RLIMIT_FSIZE);
  uint64_t memory_share = resource_limit (RLIMIT_AS) / 32;
  store->length = max_size;
  store->why_no_larger = "it has reached its maximum size (GMON_MAX_SIZE)";
  if (memory_share < store->length)
    {
      store->length = memory_share;
      store->why_no_larger = "it has its share of the address space limit";
    }
  if (file_limit < store->length)
    {
      store->length = file_limit;
      store->why_no_larger = "it has reached the file size limit";
    }
  store->length &= -startup.page_size;
}

long
store_open (struct store *store, int fd, uint64_t max_size,
            store_complaint *complain)
{
  struct stat status = { 0 };
  choose_length (store, max_size);
  if (!store->length)
    return -EFBIG;
  long result = SYSCALL (fstat, fd, &status);
  if (!result)
    result = SYSCALL (ftruncate, fd, store->length);
  if (!result)
    result = SYSCALL (mmap, 0, store->length, PROT_NONE, MAP_SHARED, fd, 0);
  if (result <= 0)
    return result ? result : -ENOMEM;
  store->header = (struct gmon_header *)result;
  store->complain = complain;
  store->mapped = store->length;
  store->device = status.st_dev;
  store->inode = status.st_ino;
  /* Reading ahead would fill the page cache with the file's hole.  */
  SYSCALL (madvise, store->header, store->mapped, MADV_RANDOM);
  result = reserve (store, RECORD_ALIGNMENT);
  if (result)
    return result;
  store->used = RECORD_ALIGNMENT;
  *store->header = (struct gmon_header){ GMON_COOKIE, GMON_FORMAT_VERSION,
                                         store->used, store->used, 0 };
  store->has_room = true;
  return 0;
}

void
store_abandon (struct store *store)
{
  if (store->header)
    {
      /* A signal handler may have forked in the middle of a hook.  */
      pages_replace (store->header, store->reserved);
      SYSCALL (munmap, (char *)store->header + store->reserved,
               store->mapped - store->reserved);
    }
  *store = (struct store){ 0 };
}

bool
store_has_room (const struct store *store)
{
  return LOAD (store->has_room);
}

static void
stop_growing (struct store *store, const char *why)
{
  if (EXCHANGE (store->has_room, false) && store->path)
    store->complain (store, WORDS (store->path, " cannot grow: ", why,
                                   "; new arcs and stacks are dropped"));
}

void *
store_add (struct store *store, size_t size)
{
  struct gmon_record *record = NULL;
  long error;
  size = round_up (size, RECORD_ALIGNMENT);
  lock_take (&store->lock);
  if (size > store->length - store->used)
    stop_growing (store, store->why_no_larger);
  else if (store->has_room && (error = reserve (store, store->used + size)))
    stop_growing (store, error_text (error));
  if (store->has_room)
    {
      record = (struct gmon_record *)((char *)store->header + store->used);
      record->size = size;
      store->used += size;
      STORE (store->header->used, store->used);
    }
  lock_release (&store->lock);
  return record;
}

gmon_ref
store_ref (const struct store *store, const void *place)
{
  return place ? ((uintptr_t)place - (uintptr_t)store->header) / GMON_UNIT : 0;
}

gmon_ref
store_publish (struct store *store, struct gmon_record *record,
               enum gmon_type type)
{
  STORE (record->type, type);
  return store_ref (store, record);
}

void *
store_put (struct store *store, enum gmon_type type, const void *model,
           size_t size, const void *tail, size_t tail_size)
{
  struct gmon_record *record = store_add (store, size + tail_size);
  if (!record)
    return NULL;
  memcpy (record + 1, (const struct gmon_record *)model + 1,
          size - sizeof *record);
  memcpy ((char *)record + size, tail, tail_size);
  STORE (record->type, type);
  return record;
}

bool
store_add_process (struct store *store, const struct gmon_process *model,
                   const char *host, const char *command, size_t size)
{
  size_t host_size = strlen (host) + 1;
  struct gmon_process *record
      = store_add (store, sizeof *record + host_size + size);
  if (!record)
    return false;
  memcpy (&record->record + 1, &model->record + 1,
          sizeof *model - sizeof model->record);
  memcpy (record + 1, host, host_size);
  memcpy ((char *)(record + 1) + host_size, command, size);
  STORE (record->record.type, GMON_PROCESS);
  store->process = record;
  return true;
}

/* This fails, and no harm is done, once the process has lost the right or the
   file has been moved.  */
static bool
set_length (struct store *store, size_t length)
{
  struct stat status = { 0 };
  if (!store->path || length > resource_limit (RLIMIT_FSIZE)
      || SYSCALL (newfstatat, AT_FDCWD, store->path, &status,
                  AT_SYMLINK_NOFOLLOW)
      || status.st_dev != store->device || status.st_ino != store->inode
      || SYSCALL (truncate, store->path, length))
    return false;
  store->length = length;
  return true;
}

void
store_finish (struct store *store)
{
  lock_take (&store->lock);
  size_t length = store->reserved + ROOM_AFTER_FINISH;
  if (store->header && (length >= store->length || set_length (store, length)))
    STORE (store->header->length, store->length);
  lock_release (&store->lock);
}

void
store_resume (struct store *store)
{
  lock_take (&store->lock);
  if (store->header)
    {
      STORE (store->header->length, 0);
      set_length (store, store->mapped);
    }
  lock_release (&store->lock);
}

bool
store_survive_fault (struct store *store, const void *address)
{
  if ((uintptr_t)address - (uintptr_t)store->header >= store->mapped
      || !pages_replace (store->header, store->mapped))
    return false;
  const char *path = EXCHANGE (store->path, NULL);
  STORE (store->has_room, false);
  if (path)
    store->complain (
        store,
        WORDS (path, " was cut short by another program or its disk failed;"
                     " recording has ended"));
  return true;
}
