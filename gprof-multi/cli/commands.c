#include "gprof-multi/cli/commands.h"

#include "gprof-multi/attach/attach.h"
#include "gprof-multi/attach/ctl.h"
#include "gprof-multi/cli/top.h"
#include "gprof-multi/run/run.h"

#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

const struct command commands[]
    = { { "run", "[OPTION]... -- COMMAND [ARGUMENT]...",
          "run COMMAND and record it", run_main },
        { "attach", "[OPTION]... PID",
          "record a process that is already running", attach_main },
        { "ctl", "on|off|status [OPTION]... [PROFILE|FOLDER]",
          "switch the recording of a live run", ctl_main },
        { "top", "[OPTION]... [PID|PROFILE|FOLDER]",
          "show the busiest functions of the last second, live", top_main },
        { 0 } };

static bool
is_elf_file (const char *path)
{
  char start[SELFMAG];
  int fd = open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return false;
  bool is_elf = pread (fd, start, sizeof start, 0) == sizeof start
                && !memcmp (start, ELFMAG, SELFMAG);
  close (fd);
  return is_elf;
}

/* In "gprof-multi top gmon.out", top may be the program that was profiled.
   The word "run" has never been taken for a file.  */
const struct command *
command_named (const char *word)
{
  for (const struct command *it = commands; it->word; it++)
    if (!strcmp (word, it->word))
      return it->main != run_main && is_elf_file (word) ? NULL : it;
  return NULL;
}
