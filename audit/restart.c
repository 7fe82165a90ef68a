#include "audit/restart.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/life/environment.h"
#include "libmcount/life/profile.h"
#include "libmcount/signals/actions.h"
#include "libmcount/store/notes.h"

#include <elf.h>
#include <fcntl.h>

enum
{
  /* The kernel follows five interpreters, each with an argument.  */
  MOST_ADDED_WORDS = 10,
  LONGEST_COMMAND = 8 << 20
};

/* Read up to SIZE bytes of PATH, and return how many there were.  */
static size_t
read_start (const char *path, char *buffer, size_t size)
{
  long fd = SYSCALL (openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC), count = 0;
  size_t done = 0;
  if (fd < 0)
    return 0;
  while (done < size
         && (count = SYSCALL (read, fd, buffer + done, size - done)) > 0)
    done += count;
  SYSCALL (close, fd);
  return done;
}

/* When ld.so is run by hand, it takes its own words off the arguments.  */
static char **
loader_arguments (void)
{
  char *text = pages_map (LONGEST_COMMAND);
  size_t size
      = text ? read_start ("/proc/self/cmdline", text, LONGEST_COMMAND) : 0;
  char **words = size ? pages_map ((size + 1) * sizeof *words) : NULL;
  for (size_t at = 0, i = 0; words && at < size; at += strlen (text + at) + 1)
    words[i++] = text + at;
  return words;
}

/* The kernel has put a script's interpreter before its arguments, and will do
   so again.  */
static char **
arguments_for (const char *path)
{
  char magic[SELFMAG];
  if (read_start (path, magic, SELFMAG)
      && memcmp (magic, ELFMAG, SELFMAG) != 0)
    for (int i = 1; i < startup.argument_count && i <= MOST_ADDED_WORDS; i++)
      if (same_string (startup.arguments[i], path))
        return startup.arguments + i;
  return startup.arguments;
}

static void
execute (char *const *environment)
{
  const char *path = (const char *)auxiliary_value (AT_EXECFN);
  char **words = startup.arguments;
  /* The same path keeps the process's name.  */
  if (auxiliary_value (AT_BASE))
    SYSCALL (execve, path, arguments_for (path), environment);
  else
    words = loader_arguments ();
  if (words)
    SYSCALL (execve, "/proc/self/exe", words, environment);
}

/* ENTRY, or nothing if it is null, takes the place of the variable NAME.  */
static void
restart (const char *name, char *entry)
{
  size_t count = 0;
  while (startup.environment[count])
    count++;
  char **environment = keep_bytes ((count + 2) * sizeof *environment);
  char **next = environment;
  /* The new image would run outside of Valgrind.  */
  if (!environment || surroundings.is_valgrind)
    return;
  if (entry)
    *next++ = entry;
  for (size_t i = 0; i < count; i++)
    if (!value_if_named (startup.environment[i], name))
      *next++ = startup.environment[i];

  bool had_profile = profile_discard ();
  signals_before_exec ();
  signal_set blocked = masks_make_real ();
  execute (environment);
  signals_after_exec ();
  masks_pretend_again (blocked);
  if (had_profile)
    SAY ("not profiling: the program could not be started anew");
}

static struct text
new_entry (const char *name, size_t room)
{
  static char nothing[1];
  size_t size = strlen (name) + room + sizeof "=:";
  char *buffer = keep_bytes (size);
  struct text entry = buffer ? text_in (buffer, size) : TEXT_IN (nothing);
  text_add (&entry, name);
  text_add (&entry, "=");
  return entry;
}

void
restart_adding (const char *name, const char *more)
{
  const char *old = environment_value (name);
  struct text entry
      = new_entry (name, (old ? strlen (old) : 0) + strlen (more));
  if (old && *old)
    {
      text_add (&entry, old);
      text_add (&entry, ":");
    }
  text_add (&entry, more);
  if (!entry.overflowed)
    restart (name, entry.start);
}

void
restart_unprofiled (const char *why)
{
  const char *list = environment_value ("LD_AUDIT");
  if (!names_module (list))
    return;
  struct text entry = new_entry ("LD_AUDIT", strlen (list));
  size_t empty = entry.length;
  for (const char *item = list; *item; item = next_item (item))
    if (!item_is_module (item))
      text_add_bytes (&entry, item, next_item (item) - item);
  SAY ("not profiling ", startup.arguments[0] ? startup.arguments[0] : "",
       ": ", why);
  restart ("LD_AUDIT", entry.length > empty ? entry.start : NULL);
}
