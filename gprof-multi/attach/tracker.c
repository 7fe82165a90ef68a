#include "gprof-multi/attach/tracker.h"

#include "libmcount/base/clock.h"
#include "libmcount/store/notes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void
tracker_warn (struct tracker *tracker, struct target *target, char *text)
{
  int key = (int)hash_string (text);
  bool is_new = true;
  for (size_t i = 0; i < tracker->warned.count; i++)
    is_new &= tracker->warned.items[i] != key;
  if (is_new)
    {
      *VECTOR_ADD (&tracker->warned) = key;
      warning ("%s", text);
      if (target && target_writer (target))
        add_note (&target->store, WORDS (text));
    }
  free (text);
}

void
tracker_lose (struct tracker *tracker, uint64_t count)
{
  struct target *root = tracker->roster.root;
  tracker->lost += count;
  tracker->settlement.samples_were_lost = true;
  if (root && !root->is_paused && target_writer (root))
    root->store.process->lost_samples += count;
}

static void
on_lost (void *data, uint64_t count)
{
  tracker_lose (data, count);
}

static bool
is_duplicate (struct tracker *tracker, struct task *task, size_t ring,
              uint64_t id)
{
  if (!task->event_ids)
    task->event_ids = xcalloc (tracker->events.rings.count, sizeof id);
  if (!task->event_ids[ring])
    task->event_ids[ring] = id;
  tracker->has_double_counts |= task->event_ids[ring] != id;
  return task->event_ids[ring] != id;
}

/* Set the place of CHARGE, if SAMPLE has a stack.  */
static void
place_sample (struct tracker *tracker, struct task *task,
              const struct perf_sample *sample, struct charge *charge)
{
  struct target *target = task->target;
  struct stack *stack = &tracker->walker.stack;
  struct writer *writer = target_writer (target);
  if (!writer || !sample->has_registers)
    return;
  space_walk_sample (&target->space, &tracker->walker, sample);
  /* Inside exec, the registers are still those of the old program.  */
  if (sample->in_kernel && stack->depth == 1 && !stack->frames[0].object)
    return;
  charge->place = task_record_stack (task, stack, sample->time);
  if (charge->place.frame && tracker->kernel_names.count)
    charge->place.frame = add_kernel_frames (
        &tracker->kernel_names, writer, stack->depth, charge->place.frame,
        sample->callchain, sample->callchain_count);
}

static void
explain_kernel_time (struct tracker *tracker, struct task *task,
                     const struct perf_sample *sample, struct charge *charge)
{
  charge->activity = GMON_ACTIVITY_KERNEL;
  if (charge->place.walk_end == GMON_WALK_NOT_TAKEN)
    {
      charge->cause
          = sample->has_registers ? GMON_CAUSE_START : GMON_CAUSE_END;
      return;
    }
  if (sample_is_in_call (&task->target->space, sample, &charge->system_call))
    charge->cause = GMON_CAUSE_SYSTEM_CALL;
  else if (tracker->kernel_names.count
               ? is_page_fault (&tracker->kernel_names, sample->callchain,
                                sample->callchain_count)
               : clocks_show_faults (task, tracker->round))
    charge->cause = GMON_CAUSE_PAGE_FAULT;
}

static void
on_sample (void *data, const struct perf_sample *sample, size_t ring)
{
  struct tracker *tracker = data;
  struct task *task = roster_task (&tracker->roster, sample->tid);
  if (!task || is_duplicate (tracker, task, ring, sample->id))
    return;
  int64_t period = (int64_t)tracker->events.attributes.sample_period;
  struct charge charge = { .place = NO_PLACE,
                           .samples = 1,
                           .ns = clocks_weigh (task, period),
                           .at = sample->time };
  if (!task->target->is_paused)
    {
      place_sample (tracker, task, sample, &charge);
      if (sample->in_kernel)
        explain_kernel_time (tracker, task, sample, &charge);
      else if (!sample->has_registers)
        tracker_warn (
            tracker, task->target,
            xstrdup ("the stacks of 32-bit programs cannot be walked, "
                     "so their time is unsampled"));
    }
  task->has_events = true;
  tracker->charged += charge.ns;
  tracker->discounted += period - charge.ns;
  clocks_charge (task, charge);
}

static void
on_mapped (void *data, int pid, int tid, const struct mapping *mapping)
{
  struct roster *roster = &((struct tracker *)data)->roster;
  struct target *target = roster_target (roster, pid);
  if (!target)
    return;
  roster_map (roster, target, tid, mapping);
  /* The named process has a profile, however little it does.  */
  if (target == roster->root && target->space.executable)
    target_writer (target);
}

/* The recorder's child has run its command.  */
static void
begin_command (struct tracker *tracker, int pid, int64_t time)
{
  struct target *target
      = roster_add_target (&tracker->roster, pid, getpid (), time);
  struct task *task
      = roster_add_task (&tracker->roster, target, pid, time, true);
  task->has_events = true;
  target_set_words (target, tracker->command);
}

static void
on_named (void *data, int pid, int tid, const char *name, bool by_exec,
          int64_t time)
{
  struct tracker *tracker = data;
  struct roster *roster = &tracker->roster;
  struct target *old = by_exec ? roster_target (roster, pid) : NULL;
  if (by_exec && !roster->root)
    begin_command (tracker, pid, time);
  else if (old)
    target_read_command (roster_exec (roster, old, time), tid, name);
  struct task *task = roster_task (roster, tid);
  if (task)
    strncpy (task->name, name, sizeof task->name - 1);
}

static void
on_born (void *data, int pid, int tid, int creator_tid, int64_t time)
{
  struct tracker *tracker = data;
  struct roster *roster = &tracker->roster;
  const struct task *creator = roster_task (roster, creator_tid);
  if (!creator || roster_task (roster, tid)
      || (pid != creator->target->pid && !tracker->follows_children))
    return;
  struct target *target = creator->target;
  if (pid != target->pid)
    {
      target = roster_add_target (roster, pid, target->pid, time);
      target_inherit (target, creator->target);
    }
  struct task *task = roster_add_task (roster, target, tid, time, true);
  task->has_events = true;
  memcpy (task->name, creator->name, sizeof task->name);
}

static void
on_ended (void *data, int tid)
{
  struct tracker *tracker = data;
  struct task *task = roster_task (&tracker->roster, tid);
  struct task_status status;
  if (!task)
    return;
  struct target *target = task->target;
  if (target->tasks.count == 1 && procfs_status (tid, &status))
    {
      /* The kernel ends the events of a thread that gains privileges.  */
      if (!status.is_ending)
        tracker_warn (
            tracker, target,
            xasprintf ("%s is set-uid, has capabilities or is unreadable, "
                       "so recording ended when it was run",
                       status.name));
      /* Until the process is reaped, its clocks can still be read.  */
      else if (target->path)
        {
          clocks_read (target);
          tracker->charged += clocks_settle (target, &tracker->settlement);
        }
    }
  roster_remove_task (&tracker->roster, task);
}

void
tracker_drain (struct tracker *tracker)
{
  static const struct event_handlers handlers
      = { on_sample, on_mapped, on_named, on_born, on_ended, on_lost };
  tracker->round++;
  events_drain (&tracker->events, &handlers, tracker);
  if (binaries_sweep (&tracker->roster.binaries))
    memset (&tracker->walker.rules, 0, sizeof tracker->walker.rules);
}
