/* Finding the file in which a process logs its generated code, and keeping up
   with it.  A jitdump is preferred to a perf map, since it has times.  The
   caller keeps other threads out; this may run in a signal handler.  */

#ifndef LIBMCOUNT_RUNTIMES_JIT_FILE_H
#define LIBMCOUNT_RUNTIMES_JIT_FILE_H

#include "libmcount/runtimes/jit_log.h"
#include "unwind/memory.h"

#include <linux/limits.h>
#include <sys/types.h>

struct jit_process
{
  int pid;          /* As the process itself knows it.  */
  int outer_pid;    /* As /proc does here, or 0 if it is this process.  */
  char root[32];    /* A path to its root folder; empty for this process.  */
  uid_t uid;        /* Needed with OUTER_PID only.  */
  int64_t start_ns; /* Since the Epoch.  An older file is another's.  */
  /* Calls WORK, which opens files; NULL if it can just be called.  */
  long (*with_descriptors) (long (*work) (void *), void *argument);
};

/* What a stream has yet to write.  */
struct jit_buffer
{
  struct memory *memory;
  uintptr_t address;
  size_t size;
};

/* Zeroed, it needs only its PROCESS.  */
struct jit_file
{
  struct jit_process process;
  struct jit_log log;
  /* Whether the file ends where an entry does.  Otherwise its writer has more
     in a buffer, or has yet to begin.  */
  bool is_current;
  bool is_dump;
  bool is_foreign; /* There is a file, but of another user.  */
  int64_t checked_at;
  int64_t known_until; /* LOG has all that was logged before this.  */
  int64_t next_search;
  int64_t search_pause;
  struct file_state
  {
    ino_t inode;
    off_t size;
    int64_t changed_at;
  } seen;
  struct jit_buffer buffer; /* Taken to follow the file, for one reading.  */
  uint64_t offset;
  uint64_t tail_digest; /* Of the bytes before OFFSET.  */
  char path[PATH_MAX];
  uint8_t piece[JIT_PIECE_SIZE + 1];
};

/* Bring the log up to date at the time NOW.  If that IS_LAST, a map's last
   line need not end.  */
void jit_file_follow (struct jit_file *file, int64_t now, bool is_last);

/* If this process's descriptor FD is open on the file, bring the log up to
   date as if BUFFER had been written.  */
void jit_file_add_buffer (struct jit_file *file, int64_t now, int fd,
                          struct jit_buffer buffer);

#endif
