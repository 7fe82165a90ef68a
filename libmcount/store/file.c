#include "libmcount/store/file.h"

#include "gmon/life.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum
{
  SMALLEST_PIECE = 256 << 10,
  SMALLEST_POPULATION = 8 << 10,
  LARGEST_POPULATION = 1 << 20,
  /* The part of a limited address space that a profile may take.  */
  MEMORY_SHARE = 32
};

static uint64_t
whole_pages (uint64_t size)
{
  return size & -(uint64_t)startup.page_size;
}

static uint64_t
at_most (uint64_t size, uint64_t limit)
{
  return whole_pages (size < limit ? size : limit);
}

static uint64_t
largest_length (const struct mapped_file *file)
{
  return at_most (file->max_size, resource_limit (RLIMIT_FSIZE));
}

static uint64_t
largest_mapping (const struct mapped_file *file)
{
  return at_most (file->max_size, resource_limit (RLIMIT_AS) / MEMORY_SHARE);
}

uint64_t
file_largest_size (const struct mapped_file *file)
{
  return lesser (largest_length (file), largest_mapping (file));
}

static size_t
end_of (const struct piece *piece)
{
  return piece->offset + piece->size;
}

static size_t
mapped_size (const struct mapped_file *file)
{
  return file->piece_count ? end_of (&file->pieces[file->piece_count - 1]) : 0;
}

const struct piece *
file_piece_of (const struct mapped_file *file, const void *address)
{
  /* Pairs with the release store in take_piece.  */
  for (size_t i = LOAD (file->piece_count); i-- > 0;)
    if ((uintptr_t)address - (uintptr_t)file->pieces[i].start
        < file->pieces[i].size)
      return &file->pieces[i];
  return NULL;
}

static const struct piece *
piece_at (const struct mapped_file *file, size_t offset)
{
  size_t i = LOAD (file->piece_count) - 1;
  while (file->pieces[i].offset > offset)
    i--;
  return &file->pieces[i];
}

void *
file_at (const struct mapped_file *file, size_t offset)
{
  const struct piece *piece = piece_at (file, offset);
  return piece->start + (offset - piece->offset);
}

/* START is a new mapping of SIZE bytes and one page.  */
static void
take_piece (struct mapped_file *file, long start, size_t size)
{
  file->pieces[file->piece_count]
      = (struct piece){ (char *)start, mapped_size (file), size };
  STORE (file->piece_count, file->piece_count + 1);
  file->seed = (char *)start + size;
}

static long
map_piece (struct mapped_file *file, size_t size)
{
  /* A child that is forked meanwhile must not unmap the seed's old place.  */
  char *seed = EXCHANGE (file->seed, NULL);
  long start = SYSCALL (mremap, seed, startup.page_size,
                        size + startup.page_size, MREMAP_MAYMOVE);
  if (start <= 0)
    {
      file->seed = seed;
      return start ? start : -ENOMEM;
    }
  take_piece (file, start, size);
  /* After mlockall, it would count against the program's locked memory.  */
  SYSCALL (munlock, start, size + startup.page_size);
  return 0;
}

static long
map_more (struct mapped_file *file, size_t least)
{
  size_t mapped = mapped_size (file), largest = largest_mapping (file);
  if (mapped + least > whole_pages (file->max_size)
      || file->piece_count == MOST_PIECES)
    return FILE_AT_MAX_SIZE;
  if (mapped + least > largest)
    return FILE_AT_MEMORY_SHARE;
  size_t size = greater (greater (mapped / 4, SMALLEST_PIECE), least);
  return map_piece (
      file, lesser (round_up (size, startup.page_size), largest - mapped));
}

void
file_map_rest (struct mapped_file *file)
{
  size_t end = lesser (file->length, largest_mapping (file));
  if (end > mapped_size (file) && file->piece_count < MOST_PIECES)
    map_piece (file, end - mapped_size (file));
}

static void
add_hexadecimal (struct text *text, uintptr_t number)
{
  for (int shift = (63 - __builtin_clzl (number)) & ~3; shift >= 0; shift -= 4)
    text_add_bytes (text, &"0123456789abcdef"[number >> shift & 15], 1);
}

/* Ask the kernel what the file is called now.  It knows a mapping by its
   bounds, and makes one mapping of pieces that touch.  */
static bool
find_new_path (struct mapped_file *file)
{
  const struct piece *piece = &file->pieces[file->piece_count - 1];
  while (piece > file->pieces
         && piece[-1].start + piece[-1].size == piece->start)
    piece--;
  char buffer[64];
  struct text link = TEXT_IN (buffer);
  text_add (&link, "/proc/self/map_files/");
  add_hexadecimal (&link, (uintptr_t)piece->start);
  text_add (&link, "-");
  add_hexadecimal (&link, (uintptr_t)file->seed + startup.page_size);
  if (!file->moved_to && !(file->moved_to = pages_map (PATH_MAX)))
    return false;
  long length
      = SYSCALL (readlinkat, AT_FDCWD, buffer, file->moved_to, PATH_MAX - 1);
  file->moved_to[greater (length, 0)] = 0;
  return length > 0;
}

static bool
says_deleted (const char *link)
{
  static const char mark[] = " (deleted)";
  size_t length = strlen (link), tail = sizeof mark - 1;
  return length > tail && same_string (link + length - tail, mark);
}

static long
check_path (const struct mapped_file *file, const char *path)
{
  struct stat status = { 0 };
  long error
      = SYSCALL (newfstatat, AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW);
  if (error || status.st_dev != file->device || status.st_ino != file->inode)
    return error ? error : -ENOENT;
  return (size_t)status.st_size < file->length ? FILE_WAS_CUT : 0;
}

static long
set_length (struct mapped_file *file, const char *path, size_t length)
{
  long error = 0;
  if (!file->is_in_memory)
    {
      error = path ? check_path (file, path) : -ENOENT;
      if (path && error < 0 && find_new_path (file))
        {
          path = file->moved_to;
          error = check_path (file, path);
          if (error < 0 && says_deleted (path))
            error = FILE_WAS_DELETED;
        }
      if (!error)
        error = SYSCALL (truncate, path, length);
    }
  if (!error)
    file->length = length;
  return error;
}

void
file_lengthen (struct mapped_file *file, const char *path)
{
  size_t length = file_largest_size (file);
  if (length > file->length)
    set_length (file, path, length);
}

void
file_shorten (struct mapped_file *file, const char *path)
{
  size_t length = round_up (file->populated, LENGTH_STEP);
  if (length < file->length && length <= largest_length (file))
    set_length (file, path, length);
}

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

/* END is a multiple of the page size, and mapped.  */
static long
populate_up_to (struct mapped_file *file, const char *path, size_t end)
{
  if (end > file->length)
    {
      size_t largest = largest_length (file);
      long error
          = end > largest
                ? -EFBIG
                : set_length (file, path,
                              lesser (round_up (end, LENGTH_STEP), largest));
      if (error)
        return error;
    }
  while (file->populated < end)
    {
      size_t stop = lesser (end, end_of (piece_at (file, file->populated)));
      if (!populate (file_at (file, file->populated), stop - file->populated))
        return path && check_path (file, path) == FILE_WAS_CUT ? FILE_WAS_CUT
                                                               : -ENOSPC;
      file->populated = stop;
    }
  return 0;
}

long
file_make_room (struct mapped_file *file, const char *path, size_t *offset,
                size_t size)
{
  const struct piece *piece = piece_at (file, *offset);
  for (; *offset + size > end_of (piece); piece++)
    {
      long error
          = end_of (piece) == mapped_size (file) ? map_more (file, size) : 0;
      if (error)
        return error;
      *offset = end_of (piece);
    }
  size_t end = round_up (*offset + size, startup.page_size);
  if (end <= file->populated)
    return 0;
  size_t step
      = lesser (greater (end / 4, SMALLEST_POPULATION), LARGEST_POPULATION);
  size_t ahead
      = at_most (greater (end, file->populated + step), end_of (piece));
  return populate_up_to (file, path, ahead) ? populate_up_to (file, path, end)
                                            : 0;
}

/* The lock on the file tells readers that its writer is alive, and lasts for
   as long as the file is mapped.  Where it does not, one on /dev/zero stands
   in for it.  */
static void
show_life (struct mapped_file *file)
{
  struct flock lock = gmon_life_lock (F_RDLCK, file->device, file->inode);
  long fd = SYSCALL (openat, AT_FDCWD, GMON_LIFE_FILE, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  SYSCALL (fcntl, fd, F_OFD_SETLK, &lock);
  long page
      = SYSCALL (mmap, 0, startup.page_size, PROT_NONE, MAP_PRIVATE, fd, 0);
  file->sign_of_life = page > 0 ? (void *)page : NULL;
  SYSCALL (close, fd);
}

static bool
is_on_overlay (int fd)
{
  struct statfs system = { 0 };
  SYSCALL (fstatfs, fd, &system);
  return system.f_type == OVERLAYFS_SUPER_MAGIC;
}

bool
is_alive_elsewhere (dev_t device, ino_t inode)
{
  struct flock lock = gmon_life_lock (F_WRLCK, device, inode);
  long fd = SYSCALL (openat, AT_FDCWD, GMON_LIFE_FILE, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  long error = SYSCALL (fcntl, fd, F_OFD_GETLK, &lock);
  SYSCALL (close, fd);
  return !error && lock.l_type != F_UNLCK;
}

static long
map_first_piece (struct mapped_file *file, int fd, size_t size)
{
  long start = SYSCALL (mmap, 0, size + startup.page_size,
                        PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  file->is_in_memory = start == -ENODEV || start == -EINVAL;
  if (file->is_in_memory)
    start = (long)pages_map (size + startup.page_size);
  if (start <= 0)
    return start ? start : -ENOMEM;
  take_piece (file, start, size);
  /* Reading ahead would fill the page cache with the file's hole.  */
  SYSCALL (madvise, start, size + startup.page_size, MADV_RANDOM);
  return 0;
}

long
file_open (struct mapped_file *file, int fd, uint64_t max_size)
{
  struct stat status = { 0 };
  file->max_size = max_size;
  file->length = lesser (LENGTH_STEP, largest_length (file));
  size_t size = lesser (SMALLEST_PIECE, largest_mapping (file));
  if (!file->length || !size)
    return -EFBIG;
  long error = SYSCALL (fstat, fd, &status);
  if (!error)
    error = SYSCALL (ftruncate, fd, file->length);
  if (!error)
    error = map_first_piece (file, fd, size);
  file->device = status.st_dev;
  file->inode = status.st_ino;
  if (!error && (file->is_in_memory || is_on_overlay (fd)))
    show_life (file);
  return error;
}

bool
file_blank_out (const struct mapped_file *file)
{
  bool ok = true;
  for (size_t i = LOAD (file->piece_count); i-- > 0;)
    ok &= pages_replace (file->pieces[i].start, file->pieces[i].size);
  return ok;
}

static void
unmap (void *start, size_t size)
{
  if (start && size)
    SYSCALL (munmap, start, size);
}

void
file_close (struct mapped_file *file, size_t kept)
{
  for (size_t i = 0; i < file->piece_count; i++)
    {
      const struct piece *piece = &file->pieces[i];
      size_t size = lesser (kept, piece->size);
      if (size)
        pages_replace (piece->start, size);
      unmap (piece->start + size, piece->size - size);
      kept -= size;
    }
  unmap (file->seed, startup.page_size);
  unmap (file->sign_of_life, startup.page_size);
  unmap (file->moved_to, PATH_MAX);
}
