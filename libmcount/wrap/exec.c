#include "libmcount/wrap/exec.h"

#include "libmcount/life/environment.h"
#include "libmcount/life/process.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/masks.h"
#include "libmcount/state/run.h"
#include "libmcount/wrap/wrapper.h"

#include <stdarg.h>

typedef char *const *strings;

/* ENVIRONMENT is null where libc's own is meant.  */
static signal_set
before_exec (const char *file, strings words, strings environment)
{
  process_finish (GMON_STATE_EXECED);
  run_expect_program (file, words, environment);
  run_mark_environment ();
  signals_before_exec ();
  return masks_make_real ();
}

static int
after_failure (int result, signal_set blocked)
{
  signals_after_exec ();
  masks_pretend_again (blocked);
  process_resume ();
  return result;
}

#define EXEC(name, program, arguments, ...)                                   \
  WRAPPER (int, name, __VA_ARGS__)                                            \
  {                                                                           \
    signal_set blocked = before_exec program;                                 \
    return after_failure (REAL (name) arguments, blocked);                    \
  }

EXEC (execv, (file, words, NULL), (file, words), const char *file,
      strings words)
EXEC (execvp, (file, words, NULL), (file, words), const char *file,
      strings words)
EXEC (execve, (file, words, environment_or_empty (environment)),
      (file, words, run_marked (environment)), const char *file, strings words,
      strings environment)
EXEC (execvpe, (file, words, environment_or_empty (environment)),
      (file, words, run_marked (environment)), const char *file, strings words,
      strings environment)
EXEC (fexecve, (NULL, words, environment_or_empty (environment)),
      (fd, words, run_marked (environment)), int fd, strings words,
      strings environment)
EXEC (execveat, (file, words, environment_or_empty (environment)),
      (fd, file, words, run_marked (environment), flags), int fd,
      const char *file, strings words, strings environment, int flags)

bool
is_exec_call (const long *call)
{
  return call[0] == SYS_execve || call[0] == SYS_execveat;
}

long
exec_by_number (void *real, const long *call)
{
  long arguments[] = { call[1], call[2], call[3], call[4], call[5] };
  long *file = arguments + (call[0] == SYS_execveat);
  strings environment = run_marked (environment_or_empty ((strings)file[2]));
  file[2] = (long)environment;
  signal_set blocked
      = before_exec ((const char *)file[0], (strings)file[1], environment);
  long result = ((long (*) (long, ...))real) (call[0], arguments[0],
                                              arguments[1], arguments[2],
                                              arguments[3], arguments[4]);
  return after_failure ((int)result, blocked);
}

/* Call REAL, one of the above, with the words from FIRST up to a null.  */
static int
exec_list (void *real, bool has_environment, const char *file, char *first,
           va_list rest)
{
  va_list counting;
  size_t count = 1;
  va_copy (counting, rest);
  for (char *word = first; word; word = va_arg (counting, char *))
    count++;
  va_end (counting);

  char *words[count];
  words[0] = first;
  for (size_t i = 1; i < count; i++)
    words[i] = va_arg (rest, char *);
  strings environment
      = has_environment
            ? run_marked (environment_or_empty (va_arg (rest, strings)))
            : NULL;
  signal_set blocked = before_exec (file, words, environment);
  return after_failure (
      ((__typeof__ (&wrap_execve))real) (file, words, environment), blocked);
}

#define EXEC_LIST(name, vector_name, has_environment)                         \
  WRAPPER (int, name, const char *file, char *first, ...)                     \
  {                                                                           \
    va_list rest;                                                             \
    va_start (rest, first);                                                   \
    int result                                                                \
        = exec_list (REAL (vector_name), has_environment, file, first, rest); \
    va_end (rest);                                                            \
    return result;                                                            \
  }

EXEC_LIST (execl, execv, false)
EXEC_LIST (execlp, execvp, false)
EXEC_LIST (execle, execve, true)
