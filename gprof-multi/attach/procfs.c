#include "gprof-multi/attach/procfs.h"

#include "libmcount/base/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

enum
{
  MOST_ATTEMPTS = 4
};

void
procfs_list (int pid, id_list *ids)
{
  char path[32] = "/proc";
  if (pid)
    snprintf (path, sizeof path, "/proc/%d/task", pid);
  DIR *folder = opendir (path);
  if (!folder)
    return;
  for (const struct dirent *entry; (entry = readdir (folder));)
    {
      int id = (int)strtol (entry->d_name, NULL, 10);
      if (id > 0)
        *VECTOR_ADD (ids) = id;
    }
  closedir (folder);
}

int
procfs_open (int tid, const char *name)
{
  char path[64];
  snprintf (path, sizeof path, "/proc/%d/task/%d/%s", tid, tid, name);
  return open (path, O_RDONLY | O_CLOEXEC);
}

static size_t
read_from (int tid, const char *name, int fd, char *text, size_t size)
{
  int opened = fd < 0 ? procfs_open (tid, name) : fd;
  ssize_t length = opened < 0 ? 0 : pread (opened, text, size - 1, 0);
  if (opened != fd)
    close (opened);
  text[greater (length, 0)] = 0;
  return greater (length, 0);
}

size_t
procfs_read (int tid, const char *name, char *text, size_t size)
{
  return read_from (tid, name, -1, text, size);
}

static FILE *
open_stream (int tid, const char *name)
{
  int fd = procfs_open (tid, name);
  return fd < 0 ? NULL : fdopen (fd, "r");
}

/* The rest of LINE, or NULL unless it starts with HEAD.  */
static char *
after (char *line, const char *head)
{
  return strncmp (line, head, strlen (head)) ? NULL : line + strlen (head);
}

bool
procfs_identity (int tid, struct process_identity *identity)
{
  FILE *file = open_stream (tid, "status");
  char *line = NULL, *at;
  size_t size = 0;
  *identity = (struct process_identity){ 0 };
  while (file && getline (&line, &size, file) > 0)
    if ((at = after (line, "Tgid:")))
      identity->pid = identity->inner_pid = (int)strtol (at, NULL, 10);
    else if (after (line, "NStgid:"))
      identity->inner_pid = (int)strtol (strrchr (line, '\t'), NULL, 10);
    else if ((at = after (line, "Uid:\t")))
      identity->user = strtoul (at + strcspn (at, "\t"), NULL, 10);
  free (line);
  if (file)
    fclose (file);
  return identity->pid;
}

bool
procfs_status (int tid, struct task_status *status)
{
  /* The fields as proc(5) numbers them, and the kernel's PF_EXITING.  */
  enum
  {
    PARENT = 4,
    FLAGS = 9,
    MINOR_FAULTS = 10,
    MAJOR_FAULTS = 12,
    CHILDREN_USER = 16,
    CHILDREN_SYSTEM = 17,
    START_TIME = 22,
    EXITING = 4
  };
  char text[512];
  procfs_read (tid, "stat", text, sizeof text);
  /* The name, in parentheses, may hold anything.  */
  char *name = strchr (text, '('), *at = strrchr (text, ')');
  if (!name || !at || strlen (at) < sizeof ") S")
    return false;
  *status = (struct task_status){ 0 };
  memcpy (status->name, name + 1,
          lesser (at - name - 1, sizeof status->name - 1));
  long long fields[START_TIME + 1];
  at += strlen (") S");
  for (int field = PARENT; field <= START_TIME; field++)
    fields[field] = strtoll (at, &at, 10);
  status->parent = (int)fields[PARENT];
  status->is_ending = fields[FLAGS] & EXITING;
  status->faults = fields[MINOR_FAULTS] + fields[MAJOR_FAULTS];
  int64_t tick = SECOND / sysconf (_SC_CLK_TCK);
  status->reaped = (fields[CHILDREN_USER] + fields[CHILDREN_SYSTEM]) * tick;
  status->born = fields[START_TIME] * tick;
  return true;
}

bool
procfs_times (int tid, int fd, struct task_times *times)
{
  char text[80], *at = text;
  if (!read_from (tid, "schedstat", fd, text, sizeof text))
    return false;
  times->running = strtoll (at, &at, 10);
  times->waiting = strtoll (at, &at, 10);
  return true;
}

enum task_doing
procfs_doing (int tid, int fd, struct blockage *blockage)
{
  char text[256], *at = text;
  if (!read_from (tid, "syscall", fd, text, sizeof text))
    return TASK_HIDDEN;
  /* The line is "running", or a number, any arguments, SP and PC.  */
  *blockage = (struct blockage){ .system_call = strtol (at, &at, 10) };
  while (at[0] == ' ' && at[1] == '0')
    {
      blockage->sp = blockage->pc;
      blockage->pc = strtoull (at, &at, 16);
    }
  return blockage->pc ? TASK_IS_BLOCKED : TASK_RUNS;
}

int64_t
process_cpu_time (int pid)
{
  clockid_t clock;
  return clock_getcpuclockid (pid, &clock) ? -1 : clock_now (clock);
}

/* Set FAMILY to PID and its descendants.  */
static void
list_family (int pid, id_list *family)
{
  id_list all = { 0 }, parents = { 0 };
  struct task_status status;
  procfs_list (0, &all);
  for (size_t i = 0; i < all.count; i++)
    *VECTOR_ADD (&parents)
        = procfs_status (all.items[i], &status) ? status.parent : 0;
  *VECTOR_ADD (family) = pid;
  for (size_t next = 0; next < family->count; next++)
    for (size_t i = 0; i < all.count; i++)
      if (parents.items[i] == family->items[next] && all.items[i] != pid
          && all.items[i] != getpid ())
        *VECTOR_ADD (family) = all.items[i];
  free (all.items);
  free (parents.items);
}

/* A process that has just been waited for adds nothing.  */
static int64_t
reaped_by (const id_list *family)
{
  int64_t sum = 0;
  struct task_status status;
  for (size_t i = 0; i < family->count; i++)
    if (procfs_status (family->items[i], &status))
      sum += status.reaped;
  return sum;
}

int64_t
descendants_cpu_time (int pid)
{
  id_list family = { 0 };
  int64_t sum = -1;
  list_family (pid, &family);
  /* Time that passes to a parent meanwhile would count twice, or not at all.
   */
  for (int attempt = 0; attempt < MOST_ATTEMPTS && sum < 0; attempt++)
    {
      int64_t reaped = reaped_by (&family), living = 0;
      for (size_t i = 1; i < family.count; i++)
        living += greater (process_cpu_time (family.items[i]), 0);
      if (reaped_by (&family) == reaped)
        sum = reaped + living;
    }
  free (family.items);
  return sum;
}

/* A line is "START-END rwxp OFFSET MAJOR:MINOR INODE PATH".  */
static bool
parse_mapping (char *at, struct mapping *mapping)
{
  at[strcspn (at, "\n")] = 0;
  mapping->start = strtoull (at, &at, 16);
  mapping->end = strtoull (at + 1, &at, 16);
  if (at[3] != 'x')
    return false;
  mapping->offset = strtoull (at + strlen (" rwxp"), &at, 16);
  unsigned major = strtoul (at, &at, 16);
  mapping->device = makedev (major, strtoul (at + 1, &at, 16));
  mapping->inode = strtoull (at, &at, 10);
  mapping->path = at + strspn (at, " ");
  return true;
}

bool
procfs_mappings (int tid, void (*take) (void *, const struct mapping *),
                 void *data)
{
  FILE *file = open_stream (tid, "maps");
  if (!file)
    return false;
  char *line = NULL;
  size_t size = 0;
  struct mapping mapping;
  while (getline (&line, &size, file) > 0 && strchr (line, '\n'))
    if (parse_mapping (line, &mapping))
      take (data, &mapping);
  free (line);
  fclose (file);
  return true;
}

size_t
read_remote (int tid, uintptr_t address, void *to, size_t size)
{
  struct iovec here = { to, size }, there = { (void *)address, size };
  return greater (process_vm_readv (tid, &here, 1, &there, 1, 0), 0);
}
