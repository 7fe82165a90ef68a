#include "libmcount/runtimes/jit_file.h"

#include "gmon/digest.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/text.h"
#include "libmcount/runtimes/mappings.h"

#include <fcntl.h>
#include <sys/stat.h>

#define FIRST_SEARCH_PAUSE (20 * MILLISECOND)
#define LAST_SEARCH_PAUSE (5 * SECOND)

/* File systems round times down, some to whole seconds.  */
#define TIME_SLACK (2 * SECOND)

enum
{
  TAIL_SIZE = 256,
  /* A buffered stream writes multiples of this until it is closed.  */
  STREAM_BLOCK = 512
};

static long
with_descriptors (struct jit_file *file, long (*work) (void *))
{
  return file->process.with_descriptors
             ? file->process.with_descriptors (work, file)
             : work (file);
}

/* Begin a path in BUFFER with the process's folder in /proc.  */
static struct text
in_proc (const struct jit_process *process, char buffer[PATH_MAX])
{
  struct text path = text_in (buffer, PATH_MAX);
  text_add (&path, process->outer_pid ? "/proc/" : "/proc/thread-self");
  if (process->outer_pid)
    text_add_number (&path, process->outer_pid);
  return path;
}

/* Begin one with the process's root.  */
static struct text
in_root (const struct jit_process *process, char buffer[PATH_MAX])
{
  struct text path = text_in (buffer, PATH_MAX);
  text_add (&path, process->root);
  return path;
}

static void
add_numbered (struct text *path, const char *before, int pid,
              const char *after)
{
  text_add (path, before);
  text_add_number (path, pid);
  text_add (path, after);
}

/* Anyone can leave a file under these names in /tmp.  */
static bool
is_the_process_s (struct jit_file *file, const struct stat *facts)
{
  const struct jit_process *process = &file->process;
  int64_t written = facts->st_mtim.tv_sec * SECOND + facts->st_mtim.tv_nsec;
  if (!S_ISREG (facts->st_mode)
      || written
             < process->start_ns
                   - (facts->st_mtim.tv_nsec ? 20 * MILLISECOND : TIME_SLACK))
    return false;
  if (facts->st_ino == file->seen.inode
      || facts->st_uid
             == (process->outer_pid ? process->uid : SYSCALL (geteuid)))
    return true;
  file->is_foreign = true;
  return false;
}

static bool
look_at (struct jit_file *file, const char *path, struct stat *facts)
{
  return !SYSCALL (newfstatat, AT_FDCWD, path, facts, AT_SYMLINK_NOFOLLOW)
         && is_the_process_s (file, facts);
}

/* Turn to the jitdump at PATH, if there is one.  */
static bool
take_dump (struct jit_file *file, const struct text *path)
{
  struct stat facts = { 0 };
  if (path->overflowed || !look_at (file, path->start, &facts))
    return false;
  memcpy (file->path, path->start, path->length + 1);
  file->is_dump = true;
  file->is_current = false;
  file->seen = (struct file_state){ 0 };
  file->offset = 0;
  file->known_until = 0;
  return true;
}

struct dump_search
{
  struct jit_file *file;
  char name[32];
  char path[PATH_MAX];
};

static void
try_mapping (void *context, const struct mapping *mapping)
{
  struct dump_search *search = context;
  if (search->file->is_dump
      || !same_string (base_name (mapping->path), search->name))
    return;
  struct text path = in_root (&search->file->process, search->path);
  text_add (&path, mapping->path);
  take_dump (search->file, &path);
}

/* A runtime maps its jitdump to announce it.  Those that unmap it again when
   they end have it in one of two folders.  */
static long
search_dump (void *pointer)
{
  struct jit_file *file = pointer;
  struct dump_search search = { .file = file };
  struct text name = TEXT_IN (search.name);
  add_numbered (&name, "jit-", file->process.pid, ".dump");
  struct text path = in_proc (&file->process, search.path);
  text_add (&path, "/maps");
  if (visit_mappings (search.path, (char *)file->piece, JIT_PIECE_SIZE,
                      try_mapping, &search)
      == -EMFILE)
    return -EMFILE;
  for (int is_tmp = 0; is_tmp < 2 && !file->is_dump; is_tmp++)
    {
      path = is_tmp ? in_root (&file->process, search.path)
                    : in_proc (&file->process, search.path);
      text_add (&path, is_tmp ? "/tmp/" : "/cwd/");
      text_add (&path, search.name);
      take_dump (file, &path);
    }
  return 0;
}

static struct file_state
state_of (const struct stat *facts)
{
  return (struct file_state){ facts->st_ino, facts->st_size,
                              facts->st_mtim.tv_sec * SECOND
                                  + facts->st_mtim.tv_nsec };
}

static uint64_t
digest_before (struct jit_file *file, long fd, uint64_t offset)
{
  size_t size = lesser ((int64_t)offset, TAIL_SIZE);
  return SYSCALL (pread64, fd, file->piece, size, offset - size) == (long)size
             ? gmon_digest (0, file->piece, size)
             : 0;
}

/* Java writes its whole map anew each time that it is asked to.  */
static bool
is_rewritten (struct jit_file *file, long fd, struct file_state state)
{
  return state.inode != file->seen.inode || state.size < file->seen.size
         || (!file->is_dump
             && digest_before (file, fd, file->offset) != file->tail_digest);
}

/* The next piece of a file of SIZE bytes, with the buffer after them.  */
static struct cursor
read_piece (struct jit_file *file, long fd, int64_t size)
{
  int64_t left = size - (int64_t)file->offset;
  int64_t done = left > 0
                     ? SYSCALL (pread64, fd, file->piece,
                                lesser (left, JIT_PIECE_SIZE), file->offset)
                     : 0;
  int64_t skipped = done - left;
  if (done >= 0 && skipped >= 0 && skipped < (int64_t)file->buffer.size)
    done += (int64_t)memory_copy (
        file->buffer.memory, file->buffer.address + skipped,
        file->piece + done,
        lesser ((int64_t)file->buffer.size - skipped, JIT_PIECE_SIZE - done));
  return cursor_over (file->piece, greater (done, 0));
}

static void
read_pieces (struct jit_file *file, long fd, struct file_state state)
{
  struct period during = { file->known_until, file->checked_at };
  uint64_t end = state.size + file->buffer.size;
  if (is_rewritten (file, fd, state))
    {
      file->offset = 0;
      file->log.is_in_long_line = false;
    }
  for (uint64_t done = 1; done && file->offset < end; file->offset += done)
    done = (file->is_dump ? jit_log_read_dump : jit_log_read_map) (
        &file->log, read_piece (file, fd, state.size), file->offset, during);
  file->tail_digest = digest_before (file, fd, file->offset);
  file->is_current = end && file->offset == end;
  file->seen = state;
}

static long
read_file (void *pointer)
{
  struct jit_file *file = pointer;
  struct stat facts = { 0 };
  long fd = SYSCALL (openat, AT_FDCWD, file->path,
                     O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0)
    return fd;
  if (!SYSCALL (fstat, fd, &facts) && is_the_process_s (file, &facts))
    read_pieces (file, fd, state_of (&facts));
  SYSCALL (close, fd);
  return 0;
}

/* Read a map's last line although no newline ends it.  */
static long
read_last_line (void *pointer)
{
  struct jit_file *file = pointer;
  long fd = SYSCALL (openat, AT_FDCWD, file->path,
                     O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0)
    return fd;
  long size = SYSCALL (pread64, fd, file->piece, JIT_PIECE_SIZE, file->offset);
  SYSCALL (close, fd);
  if (size <= 0)
    return 0;
  file->piece[size] = '\n';
  jit_log_read_map (&file->log, cursor_over (file->piece, size + 1),
                    file->offset,
                    (struct period){ file->known_until, file->checked_at });
  return 0;
}

void
jit_file_follow (struct jit_file *file, int64_t now, bool is_last)
{
  struct stat facts = { 0 };
  int64_t checked_before = file->checked_at;
  file->checked_at = now;
  if (!file->path[0])
    {
      struct text path = in_root (&file->process, file->path);
      add_numbered (&path, "/tmp/perf-", file->process.pid, ".map");
    }
  if (!file->is_dump && (is_last || now >= file->next_search))
    {
      file->search_pause
          = lesser (greater (2 * file->search_pause, FIRST_SEARCH_PAUSE),
                    LAST_SEARCH_PAUSE);
      file->next_search = now + file->search_pause;
      with_descriptors (file, search_dump);
    }
  if (!look_at (file, file->path, &facts))
    return;
  struct file_state state = state_of (&facts);
  if (memcmp (&state, &file->seen, sizeof state) != 0)
    {
      with_descriptors (file, read_file);
      /* A buffer that has just been written out held all that is older.  */
      file->known_until
          = file->log.newest_time ? file->log.newest_time : checked_before;
    }
  if (file->is_current)
    file->known_until = now;
  else if (is_last && !file->is_dump && state.size % STREAM_BLOCK)
    with_descriptors (file, read_last_line);
}

void
jit_file_add_buffer (struct jit_file *file, int64_t now, int fd,
                     struct jit_buffer buffer)
{
  struct stat written = { 0 }, facts = { 0 };
  if (SYSCALL (fstat, fd, &written) || !S_ISREG (written.st_mode))
    return;
  file->next_search = now;
  jit_file_follow (file, now, false);
  if (!look_at (file, file->path, &facts) || facts.st_ino != written.st_ino
      || facts.st_dev != written.st_dev)
    return;
  file->buffer = buffer;
  with_descriptors (file, read_file);
  file->buffer = (struct jit_buffer){ 0 };
}
