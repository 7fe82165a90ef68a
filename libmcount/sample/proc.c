#include "libmcount/sample/proc.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/text.h"

#include <fcntl.h>

int
proc_own_id (int tid)
{
  char link[64] = "";
  if (SYSCALL (readlinkat, AT_FDCWD, "/proc/thread-self", link,
               sizeof link - 1)
      <= 0)
    return tid;
  const char *id = base_name (link);
  return (int)scan_number (&id, 10);
}

int
proc_open (int tid, const char *name)
{
  char buffer[64];
  struct text path = TEXT_IN (buffer);
  text_add (&path, "/proc/self/");
  if (tid)
    {
      text_add (&path, "task/");
      text_add_number (&path, tid);
      text_add (&path, "/");
    }
  text_add (&path, name);
  return SYSCALL (openat, AT_FDCWD, buffer, O_RDONLY | O_CLOEXEC);
}

/* Read a line without its newline; return its length, or 0.  */
static size_t
read_line (int fd, char *line, size_t size)
{
  long length = SYSCALL (pread64, fd, line, size, 0);
  length = length > 0 ? length - 1 : 0;
  line[length] = 0;
  return length;
}

/* The start of the word before END, in LINE.  */
static const char *
word_before (const char *line, const char *end)
{
  while (end > line && end[-1] != ' ')
    end--;
  return end;
}

static uintptr_t
hexadecimal (const char *word)
{
  word = after_prefix (word, "0x");
  return word ? scan_number (&word, 16) : 0;
}

enum thread_doing
proc_read_doing (int fd, uintptr_t *pc, uintptr_t *sp)
{
  char line[256] = "";
  size_t length = read_line (fd, line, sizeof line);
  if (same_string (line, "running"))
    return DOING_RUNNING;
  const char *last = word_before (line, line + length);
  if (last == line)
    return DOING_UNKNOWN;
  *pc = hexadecimal (last);
  *sp = hexadecimal (word_before (line, last - 1));
  /* A thread that has exited has neither.  */
  return *pc ? DOING_BLOCKED : DOING_RUNNING;
}

bool
proc_read_name (int tid, char name[GMON_THREAD_NAME_SIZE])
{
  memset (name, 0, GMON_THREAD_NAME_SIZE);
  int fd = proc_open (tid, "comm");
  if (fd < 0)
    return false;
  size_t length = read_line (fd, name, GMON_THREAD_NAME_SIZE);
  SYSCALL (close, fd);
  return length;
}

enum company
proc_read_company (int fd, int *status)
{
  enum
  {
    STATE_FIELD = 3,
    THREADS_FIELD = 20,
    EXIT_CODE_FIELD = 52
  };
  char line[1024] = "";
  /* The name, in parentheses, may hold anything.  */
  const char *at = line + read_line (fd, line, sizeof line);
  while (at > line && *at != ')')
    at--;
  if (!after_prefix (at, ") Z"))
    return *at ? COMPANY_ALIVE : COMPANY_UNKNOWN;
  uint64_t threads = 0;
  *status = 0;
  for (int field = STATE_FIELD - 1; *at;)
    if (*at++ == ' ' && ++field == THREADS_FIELD)
      threads = scan_number (&at, 10);
    else if (field == EXIT_CODE_FIELD && at[-1] == ' ')
      *status = (int)(scan_number (&at, 10) >> 8);
  return threads == 2 ? COMPANY_GONE : COMPANY_ALIVE;
}
