#include "gprof-multi/attach/roster.h"

#include "gprof-multi/attach/clocks.h"
#include "gprof-multi/attach/waits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct task *
roster_task (const struct roster *roster, int tid)
{
  struct task *task = roster->chains[(unsigned)tid % TASK_CHAINS];
  while (task && task->tid != tid)
    task = task->next;
  return task;
}

struct target *
roster_target (const struct roster *roster, int pid)
{
  const struct task *leader = roster_task (roster, pid);
  if (leader)
    return leader->target;
  for (size_t i = 0; i < roster->targets.count; i++)
    if (roster->targets.items[i]->pid == pid
        && roster->targets.items[i]->tasks.count)
      return roster->targets.items[i];
  return NULL;
}

struct target *
roster_add_target (struct roster *roster, int pid, int parent, int64_t time)
{
  struct target *target = target_new (&roster->run, pid, parent, time);
  target_set_paused (target, roster->is_paused);
  *VECTOR_ADD (&roster->targets) = target;
  if (!roster->root)
    roster->root = target;
  roster->has_had_children |= pid != roster->root->pid;
  return target;
}

struct target *
roster_ended_target (struct roster *roster, int64_t time)
{
  if (!roster->has_had_children)
    return roster->root;
  struct target *target
      = roster_add_target (roster, 0, roster->root->pid, time);
  target_set_words (target, (char *[]){ "<ended processes>", NULL });
  return target;
}

static void
remove_target (struct roster *roster, struct target *target,
               enum gmon_state state)
{
  size_t i = roster->targets.count - 1;
  while (roster->targets.items[i] != target)
    i--;
  roster->targets.items[i] = roster->targets.items[--roster->targets.count];
  target_end (target, state);
}

struct task *
roster_add_task (struct roster *roster, struct target *target, int tid,
                 int64_t time, bool is_new)
{
  struct task *task = xcalloc (1, sizeof *task);
  struct task **chain = &roster->chains[(unsigned)tid % TASK_CHAINS];
  *task = (struct task){ .next = *chain,
                         .target = target,
                         .tid = tid,
                         .reading = -1,
                         .watch = { .times_fd = -1, .doing_fd = -1 } };
  *chain = *VECTOR_ADD (&target->tasks) = task;
  roster->task_count++;
  if (roster->run.settings.clock == GMON_CLOCK_WALL)
    waits_start (task, time, is_new);
  if (!is_new)
    clocks_start_task (task);
  return task;
}

static void
free_task (struct roster *roster, struct task *task)
{
  struct task **link = &roster->chains[(unsigned)task->tid % TASK_CHAINS];
  while (*link != task)
    link = &(*link)->next;
  *link = task->next;
  roster->task_count--;

  struct target *target = task->target;
  size_t i = target->tasks.count - 1;
  while (target->tasks.items[i] != task)
    i--;
  target->tasks.items[i] = target->tasks.items[--target->tasks.count];
  waits_stop (task);
  free (task->event_ids);
  free (task);
}

void
roster_remove_task (struct roster *roster, struct task *task)
{
  struct target *target = task->target;
  free_task (roster, task);
  if (!target->tasks.count && target != roster->root)
    remove_target (roster, target, GMON_STATE_EXITED);
}

void
roster_map (struct roster *roster, struct target *target, int tid,
            const struct mapping *mapping)
{
  struct load *load = binaries_find (&roster->binaries, tid, mapping);
  space_map (&target->space, mapping, load);
  /* The kernel maps the executable before anything else.  */
  if (!target->space.executable)
    target->space.executable = load;
}

struct map_reader
{
  struct roster *roster;
  struct target *target;
  int tid;
  struct stat executable;
};

static void
take_mapping (void *data, const struct mapping *mapping)
{
  const struct map_reader *reader = data;
  struct space *space = &reader->target->space;
  struct load *load
      = binaries_find (&reader->roster->binaries, reader->tid, mapping);
  space_map (space, mapping, load);
  if (!space->executable && mapping->inode == reader->executable.st_ino)
    space->executable = load;
}

void
roster_read_mappings (struct roster *roster, struct target *target)
{
  /* A first thread that has exited shows no mappings.  */
  for (size_t i = 0; i < target->tasks.count; i++)
    {
      struct map_reader reader
          = { roster, target, target->tasks.items[i]->tid, { 0 } };
      char link[32];
      snprintf (link, sizeof link, "/proc/%d/exe", reader.tid);
      if (stat (link, &reader.executable) == 0
          && procfs_mappings (reader.tid, take_mapping, &reader))
        return;
    }
}

struct target *
roster_exec (struct roster *roster, struct target *old, int64_t time)
{
  /* The thread that called exec is the only one left, and has the process's
     id from now on.  Its clocks run on.  */
  struct task caller = *old->tasks.items[0];
  while (old->tasks.count)
    free_task (roster, old->tasks.items[0]);
  struct target *target
      = roster_add_target (roster, old->pid, old->parent, time);
  struct task *task = roster_add_task (roster, target, old->pid, time, true);
  target->explained = old->explained;
  task->explained = caller.explained;
  task->faults = caller.faults;
  task->has_events = caller.has_events;
  task->watch.looked = caller.watch.looked;
  task->watch.times = caller.watch.times;
  if (roster->root == old)
    roster->root = target;
  remove_target (roster, old, GMON_STATE_EXECED);
  return target;
}

void
roster_end (struct roster *roster, enum gmon_state root_state)
{
  while (roster->targets.count)
    {
      struct target *target = roster->targets.items[roster->targets.count - 1];
      bool lives = target->tasks.count;
      while (target->tasks.count)
        free_task (roster, target->tasks.items[target->tasks.count - 1]);
      remove_target (roster, target,
                     lives                    ? GMON_STATE_DETACHED
                     : target == roster->root ? root_state
                                              : GMON_STATE_EXITED);
    }
  free (roster->targets.items);
  binaries_free (&roster->binaries);
}
