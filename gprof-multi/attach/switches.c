#include "gprof-multi/attach/switches.h"

#include "gprof-multi/load/folder.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum
{
  /* A process that starts during one pass is found by the next.  */
  MOST_PASSES = 50
};

static bool
read_process (const char *path, struct switched_process *found)
{
  if (!process_head_read (path, &found->head))
    return false;
  found->path = xstrdup (path);
  return true;
}

static void
free_process (struct switched_process *process)
{
  free (process->path);
  free (process->head.command);
}

static void
forget_processes (struct live_run *run)
{
  while (run->processes.count)
    free_process (&run->processes.items[--run->processes.count]);
}

static int
compare_starts (const void *left, const void *right)
{
  return COMPARE (
      ((const struct switched_process *)left)->head.process.start_ns,
      ((const struct switched_process *)right)->head.process.start_ns);
}

/* Read the profiles of all runs in the folder.  */
static bool
read_folder (struct live_run *run)
{
  folder_listing listing = { 0 };
  bool ok = folder_list (run->folder, &listing)
            || fail ("%s: %s", run->folder, strerror (errno));
  forget_processes (run);
  struct switched_process found;
  for (size_t i = 0; i < listing.count; i++)
    if (read_process (listing.items[i].path, &found))
      *VECTOR_ADD (&run->processes) = found;
  if (run->processes.count)
    qsort (run->processes.items, run->processes.count, sizeof found,
           compare_starts);
  folder_listing_free (&listing);
  return ok;
}

/* Keep the run's own; return how many live processes belong to others.  */
static size_t
keep_own (struct live_run *run)
{
  size_t kept = 0, others = 0;
  for (size_t i = 0; i < run->processes.count; i++)
    {
      struct switched_process *process = &run->processes.items[i];
      if (process->head.process.run == run->id
          || (run->is_job && process->head.process.rank >= 0))
        run->processes.items[kept++] = *process;
      else
        {
          others += process->head.is_live;
          free_process (process);
        }
    }
  run->processes.count = kept;
  return others;
}

static bool
is_first_of_run (const struct live_run *run, size_t index)
{
  const struct switched_process *processes = run->processes.items;
  size_t first = 0;
  while (processes[first].head.process.run
         != processes[index].head.process.run)
    first++;
  return first == index;
}

static void
choose (struct live_run *run, const struct gmon_process *process)
{
  run->id = process->run;
  run->is_job = process->rank >= 0;
}

/* Choose the live run whose first process began last.  */
static void
choose_latest (struct live_run *run)
{
  const struct switched_process *processes = run->processes.items;
  size_t latest = 0;
  for (size_t i = 0; i < run->processes.count; i++)
    {
      size_t first = 0;
      while (processes[i].head.is_live
             && processes[first].head.process.run
                    != processes[i].head.process.run)
        first++;
      if (processes[i].head.is_live && first >= latest)
        {
          latest = first;
          choose (run, &processes[i].head.process);
        }
    }
}

static bool
choose_by_profile (struct live_run *run, const char *path)
{
  struct switched_process named;
  if (!read_process (path, &named))
    return fail ("%s: %s", path,
                 errno
                     ? strerror (errno)
                     : "is not a profile that a process writes; give the one "
                       "that 'gprof-multi run' made, or its folder");
  choose (run, &named.head.process);
  char *real = realpath (path, NULL);
  struct stat status;
  bool is_link
      = real && lstat (path, &status) == 0 && S_ISLNK (status.st_mode);
  run->folder = xstrdup (dirname (is_link ? real : named.path));
  free (real);
  free_process (&named);
  return true;
}

bool
live_run_find (struct live_run *run, const char *operand)
{
  struct stat status;
  bool is_folder = stat (operand, &status) == 0 && S_ISDIR (status.st_mode);
  *run = (struct live_run){ .folder = is_folder ? xstrdup (operand) : NULL };
  if ((!is_folder && !choose_by_profile (run, operand)) || !read_folder (run))
    return false;
  if (!run->processes.count)
    return fail ("%s: has no profile that you may read; give the folder that "
                 "'gprof-multi run' writes to",
                 operand);
  if (is_folder)
    choose_latest (run);
  if (keep_own (run) && is_folder)
    warning ("%s: has several live runs, and this is for the latest; name a "
             "profile to choose another",
             operand);
  for (size_t i = 0; i < run->processes.count; i++)
    if (run->processes.items[i].head.is_live)
      return true;
  return fail ("%s: no process of %s is running any more", operand,
               is_folder ? "its runs" : "its run");
}

void
live_run_free (struct live_run *run)
{
  forget_processes (run);
  free (run->processes.items);
  free (run->folder);
}

/* Return 0 or an error number.  */
static int
write_order (const struct switched_process *process, uint64_t order)
{
  int fd
      = open (process->path, O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0)
    return errno == ENOENT ? 0 : errno;
  uint64_t bytes = htole64 (order);
  off_t offset
      = (off_t)(process->head.offset + offsetof (struct gmon_switch, order));
  struct stat status;
  /* Another run may have put its profile there since.  */
  int error = fstat (fd, &status) == 0 && status.st_ino == process->head.inode
                      && pwrite (fd, &bytes, sizeof bytes, offset) < 0
                  ? errno
                  : 0;
  close (fd);
  return error;
}

/* Later than all orders so far, even if the clock has been set back.  */
static uint64_t
new_order (const struct live_run *run, bool on)
{
  struct timespec now;
  clock_gettime (CLOCK_REALTIME, &now);
  uint64_t time = now.tv_sec * UINT64_C (1000000000) + now.tv_nsec;
  for (size_t i = 0; i < run->processes.count; i++)
    if (run->processes.items[i].head.position.order / 2 >= time)
      time = run->processes.items[i].head.position.order / 2 + 1;
  return 2 * time + on;
}

/* Give ORDER to those that lack it, and count them in *GIVEN.  The first
   process's profile gets it even after its end, since programs that start
   later look there.  */
static bool
give_order (const struct live_run *run, uint64_t order, size_t *given)
{
  bool ok = true;
  for (size_t i = 0; i < run->processes.count; i++)
    {
      const struct switched_process *process = &run->processes.items[i];
      if (process->head.position.order >= order
          || (!process->head.is_live && !is_first_of_run (run, i)))
        continue;
      int error = process->head.offset ? write_order (process, order) : 0;
      *given += process->head.offset != 0;
      if (ok && error)
        ok = fail (
            "%s: %s; only someone who may write a profile can switch it",
            process->path, strerror (error));
      if (ok && !process->head.offset && process->head.is_live)
        ok = fail ("%s: has no switch, since an older version writes it; use "
                   "GMON_SIGNAL",
                   process->path);
    }
  return ok;
}

bool
live_run_switch (struct live_run *run, bool on)
{
  uint64_t order = new_order (run, on);
  size_t given = 1;
  for (int pass = 0; given && pass < MOST_PASSES; pass++)
    {
      given = 0;
      if (!read_folder (run))
        return false;
      keep_own (run);
      if (!give_order (run, order, &given))
        return false;
    }
  return true;
}
