#include "gprof-multi/load/process_head.h"

#include "gmon/read.h"
#include "gprof-multi/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static char *
command_of (const struct gmon_item *item)
{
  const char *first = item->tail + strlen (item->tail) + 1, *end = first;
  for (uint32_t i = 0; i < item->process.argument_count; i++)
    end += strlen (end) + 1;
  char *command = memcpy (xcalloc (end - first + 1, 1), first, end - first);
  for (ptrdiff_t i = 0; i < end - first - 1; i++)
    if (!command[i])
      command[i] = ' ';
  return command;
}

bool
process_head_read (const char *path, struct process_head *head)
{
  struct gmon_reader reader;
  struct gmon_item item;
  struct stat status;
  int fd = open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return false;
  bool is_profile = gmon_reader_open (&reader, fd) && fstat (fd, &status) == 0
                    && gmon_read_record (&reader, &item)
                    && item.record.type == GMON_PROCESS
                    && item.process.state != GMON_STATE_SNAPSHOT;
  if (is_profile)
    {
      *head = (struct process_head){ .inode = status.st_ino,
                                     .is_live = reader.is_live,
                                     .process = item.process,
                                     .command = reader.is_live
                                                    ? command_of (&item)
                                                    : NULL };
      if (gmon_read_record (&reader, &item) && item.record.type == GMON_SWITCH)
        {
          head->position = item.control;
          head->offset = (uint64_t)item.ref * GMON_UNIT;
        }
    }
  gmon_reader_close (&reader);
  errno = 0;
  return is_profile;
}

bool
is_switched_on (const struct gmon_process *process,
                const struct gmon_switch *position)
{
  if (position && position->order != position->obeyed)
    return position->order & 1;
  return !(process->flags & GMON_PROCESS_PAUSED);
}
