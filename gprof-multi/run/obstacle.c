#include "gprof-multi/run/obstacle.h"

#include "gprof-multi/run/executable.h"
#include "gprof-multi/support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum
{
  /* As many as the kernel follows.  */
  MOST_INTERPRETERS = 5
};

struct obstacle
{
  const char *cause;
  const char *cure;
};

#define OUTSIDE "sample it with --source=outside"

static const struct obstacle none;

/* ld.so ignores LD_AUDIT where exec raises privileges, which the mode bits
   alone do not tell.  */
static struct obstacle
privilege_obstacle (const char *path)
{
  const char *cure = "profile a plain copy of it";
  struct stat file;
  struct statvfs mount;
  if (stat (path, &file) != 0 || statvfs (path, &mount) != 0
      || (mount.f_flag & ST_NOSUID)
      || prctl (PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
    return none;
  if ((file.st_mode & S_ISUID) && file.st_uid != getuid ())
    return (struct obstacle){ "is set-uid", cure };
  if ((file.st_mode & S_ISGID) && (file.st_mode & S_IXGRP)
      && file.st_gid != getgid ())
    return (struct obstacle){ "is set-gid", cure };
  if (getuid () != 0 && getxattr (path, "security.capability", NULL, 0) > 0)
    return (struct obstacle){ "has file capabilities", cure };
  return none;
}

static struct obstacle
find_obstacle (const char *path, const struct executable *executable)
{
  const char *rebuild = "build it for the same CPU as gprof-multi";
  switch (executable->kind)
    {
    case EXECUTABLE_STATIC:
      return (struct obstacle){ "is statically linked",
                                executable->is_go ? OUTSIDE
                                                  : OUTSIDE
                                    ", or link it without -static" };
    case EXECUTABLE_OTHER_CLASS:
      return (struct obstacle){ sizeof (void *) == 8 ? "is a 32-bit program"
                                                     : "is a 64-bit program",
                                rebuild };
    case EXECUTABLE_OTHER_CPU:
      return (struct obstacle){ "is for another CPU", rebuild };
    case EXECUTABLE_SCRIPT:
      return none;
    default:
      if (strstr (executable->interpreter, "/ld-musl-"))
        return (struct obstacle){ "uses musl",
                                  OUTSIDE ", or link it with glibc" };
      return privilege_obstacle (path);
    }
}

void
obstacle_explain (const char *command)
{
  char *path = executable_find (command);
  if (!path)
    return;
  struct executable executable;
  executable_inspect (path, &executable);
  int depth = 0;
  for (; executable.kind == EXECUTABLE_SCRIPT && depth < MOST_INTERPRETERS;
       depth++)
    {
      free (path);
      path = xstrdup (executable.interpreter);
      executable_inspect (path, &executable);
    }

  struct obstacle obstacle = find_obstacle (path, &executable);
  if (obstacle.cause && depth == 0)
    warning ("%s %s, so it cannot be profiled; %s", path, obstacle.cause,
             obstacle.cure);
  else if (obstacle.cause)
    warning ("%s, the interpreter of %s, %s, so it cannot be profiled; %s",
             path, command, obstacle.cause, obstacle.cure);
  free (path);
}
