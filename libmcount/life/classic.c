#include "libmcount/life/classic.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/state/run.h"
#include "libmcount/state/thread.h"
#include "libmcount/store/classic_runtime.h"
#include "libmcount/store/draft.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define CLASSIC_NAME "gmon.out"

enum
{
  MOST_WORDS = 256,
  SCRIPT_START = 2048
};

struct search
{
  const char *file;
  char *const *words;
  const char *folders;
  bool has_auditor;
  int words_left;
  char path[PATH_MAX];
  char script[SCRIPT_START + 1]; /* Of the first script that is named.  */
};

static bool
is_classic (struct search *search)
{
  const char *path = search->path;
  struct stat status = { 0 };
  if (SYSCALL (newfstatat, AT_FDCWD, path, &status, 0)
      || !S_ISREG (status.st_mode) || !(status.st_mode & 0111))
    return false;
  long fd = SYSCALL (openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  long bytes
      = SYSCALL (mmap, 0, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  bool has_auditor
      = search->has_auditor && !(status.st_mode & (S_ISUID | S_ISGID));
  bool found
      = bytes > 0
        && runs_classic_runtime ((void *)bytes, status.st_size, has_auditor);
  if (bytes > 0 && !*search->script && !memcmp ((void *)bytes, "#!", 2))
    memcpy (search->script, (void *)bytes,
            lesser (status.st_size, SCRIPT_START));
  if (bytes > 0)
    SYSCALL (munmap, bytes, status.st_size);
  SYSCALL (close, fd);
  return found;
}

/* Whether the LENGTH bytes at NAME name one, here or in a folder of PATH.  */
static bool
names_classic (struct search *search, const char *name, size_t length)
{
  bool has_slash = bytes_contain (name, length, "/");
  for (const char *folders = "", *rest = has_slash ? NULL : search->folders;;)
    {
      struct text path = TEXT_IN (search->path);
      while (*folders && *folders != ':')
        text_add_bytes (&path, folders++, 1);
      text_add (&path, path.length ? "/" : "");
      text_add_bytes (&path, name, length);
      if (is_classic (search))
        return true;
      folders = *folders ? folders + 1 : EXCHANGE (rest, NULL);
      if (!folders)
        return false;
    }
}

/* WORD may be a command for a shell.  */
static bool
mentions_classic (struct search *search, const char *word)
{
  static const char separators[] = " \t\n;&|()'\"";
  while (*word && search->words_left-- > 0)
    {
      size_t length = 0;
      while (word[length]
             && !bytes_contain (separators, sizeof separators,
                                (char[]){ word[length], 0 }))
        length++;
      if (length && names_classic (search, word, length))
        return true;
      word += length + (word[length] != 0);
    }
  return false;
}

static bool
will_run_classic (struct search *search)
{
  if (search->file
      && names_classic (search, search->file, strlen (search->file)))
    return true;
  /* A dynamic program then has the module, which sees what it starts.  */
  if (search->has_auditor)
    return false;
  for (char *const *word = search->words; word && *word; word++)
    if (mentions_classic (search, *word))
      return true;
  return mentions_classic (search, search->script);
}

static long
shield (void *search)
{
  struct gmon_process writer;
  long fd = SYSCALL (openat, AT_FDCWD, CLASSIC_NAME,
                     O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return fd;
  bool is_ours = read_first_process (fd, &writer) && writer.run == run.id;
  SYSCALL (close, fd);
  return is_ours && will_run_classic (search)
             ? move_aside (CLASSIC_NAME, writer.pid)
             : 0;
}

/* Tell without a descriptor whether there is anything to search for.  A FILE
   at a bad address is left for the program's own call to refuse.  */
static bool
may_be_at_risk (const char *file, char *const *environment, bool has_auditor)
{
  return (file || !has_auditor) && !value_in (environment, "GMON_OUT_PREFIX")
         && SYSCALL (faccessat, AT_FDCWD, CLASSIC_NAME, F_OK) != -ENOENT
         && (!file || SYSCALL (faccessat, AT_FDCWD, file, F_OK) != -EFAULT);
}

void
shield_from_classic (const char *file, char *const *words,
                     char *const *environment, bool has_auditor)
{
  /* The caller's stack may be too small for a path.  */
  struct search *search = may_be_at_risk (file, environment, has_auditor)
                              ? pages_map (sizeof *search)
                              : NULL;
  if (!search)
    return;
  const char *folders = value_in (environment, "PATH");
  if (!folders && run.environment)
    folders = value_in (*run.environment, "PATH");
  search->file = file;
  search->words = words;
  search->folders = folders ? folders : "/bin:/usr/bin";
  search->has_auditor = has_auditor;
  search->words_left = MOST_WORDS;
  signal_set mask = block_signals ();
  with_own_descriptors (shield, search);
  restore_signals (mask);
  SYSCALL (munmap, search, sizeof *search);
}
