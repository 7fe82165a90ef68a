#include "gprof-multi/attach/recorder.h"

#include "gprof-multi/attach/precautions.h"
#include "gprof-multi/attach/refusals.h"
#include "gprof-multi/attach/tracker.h"
#include "gprof-multi/attach/waits.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/startup.h"
#include "libmcount/store/switch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRAIN_PERIOD (50 * MILLISECOND)
#define SETTLING_PERIOD (100 * MILLISECOND)

enum
{
  /* Rounds over all threads take at most one part in so many of a core.  */
  LOOKING_SHARE = 40,
  SETTLING_SHARE = 200,
  /* Threads and processes may keep appearing while the recorder attaches.  */
  MOST_SEARCHES = 4
};

struct recorder
{
  struct tracker tracker;
  char folder[PATH_MAX + 1];
  char host[HOST_NAME_MAX + 1];
  int64_t period;
  int64_t next_look;
  int64_t next_settling;
  uint64_t order; /* The latest that a switch has given.  */
  /* The process that all targets are or descend from, if children are
     followed, and what they had used at the start; or -1.  */
  int ancestor;
  int64_t used_before;
  bool was_paused;
  bool has_events;
  int events_error; /* Why some thread has none.  */
};

static bool
check_settings (const struct settings *settings)
{
  if (settings->python)
    return fail (
        "Python's frames cannot be read from outside; use 'run --python' "
        "without --source=outside, or start Python 3.12 or later with "
        "-X perf");
  if (!settings->hz)
    return fail ("--hz=0 would record nothing, since calls cannot be counted "
                 "from outside");
  if (settings->libcalls[0] || settings->count[0])
    warning ("calls cannot be counted from outside, so only time is recorded");
  if (settings->signal)
    warning (
        "no signal switches a recording from outside; use 'gprof-multi ctl'");
  return true;
}

static struct recorder *
new_recorder (const struct settings *settings, bool children)
{
  struct recorder *recorder = xcalloc (1, sizeof *recorder);
  struct roster *roster = &recorder->tracker.roster;
  startup.page_size = getpagesize ();
  gethostname (recorder->host, sizeof recorder->host - 1);
  if (getcwd (recorder->folder, PATH_MAX) && recorder->folder[1])
    recorder->folder[strlen (recorder->folder)] = '/';
  roster->run = (struct run){ .id = clock_now (CLOCK_REALTIME)
                                    ^ (uint64_t)getpid () << 40,
                              .is_first = true,
                              .rank = -1,
                              .folder = recorder->folder,
                              .host = recorder->host,
                              .settings = *settings };
  roster->is_paused = recorder->was_paused = settings->paused;
  /* The kernel cannot vary the period, and a round one would keep step with a
     program's round timers.  */
  recorder->period = SECOND / settings->hz * 987 / 1000;
  recorder->tracker.follows_children = children;
  recorder->tracker.settlement.clocks_lag = has_tickless_cpus ();
  recorder->tracker.settlement.slack
      = lesser (2 + sysconf (_SC_NPROCESSORS_CONF), 8) * recorder->period;
  return recorder;
}

/* The CPU time of all processes that are recorded, or -1.  */
static int64_t
family_cpu_time (const struct recorder *recorder)
{
  int pid = recorder->ancestor;
  int64_t others = pid ? descendants_cpu_time (pid) : -1;
  int64_t own = pid == getpid () ? 0 : process_cpu_time (pid);
  return others < 0 || own < 0 ? -1 : others + own;
}

static int
open_events (struct recorder *recorder, bool begins_at_exec)
{
  struct tracker *tracker = &recorder->tracker;
  bool wants_kernel = tracker->roster.run.settings.kernel;
  struct event_request request
      = { recorder->period,
          wants_kernel && kernel_names_load (&tracker->kernel_names),
          tracker->follows_children, begins_at_exec };
  struct rlimit before = raise_limit (RLIMIT_MEMLOCK);
  int error = events_open (&tracker->events, &request);
  setrlimit (RLIMIT_MEMLOCK, &before);
  recorder->has_events = !error;
  tracker->settlement.kernel_is_hidden
      = tracker->events.attributes.exclude_kernel;
  if (tracker->settlement.kernel_is_hidden)
    kernel_names_free (&tracker->kernel_names);
  return error;
}

/* Say what cannot be recorded.  */
static void
warn_of_gaps (struct recorder *recorder)
{
  struct tracker *tracker = &recorder->tracker;
  struct target *root = tracker->roster.root;
  unsigned copy = tracker->events.attributes.sample_stack_user;
  if (tracker->roster.run.settings.kernel && !tracker->kernel_names.count)
    tracker_warn (tracker, root, why_no_kernel_frames ());
  if (recorder->has_events && copy <= LARGEST_PERF_RECORD / 2)
    {
      char *why = why_no_events (ENOBUFS);
      tracker_warn (
          tracker, root,
          xasprintf ("stacks are cut after %u KB: %s", copy >> 10, why));
      free (why);
    }
  if (recorder->events_error)
    {
      char *why = why_no_events (recorder->events_error);
      tracker_warn (tracker, root,
                    xasprintf ("the CPU time of %s threads has no stacks: %s",
                               recorder->has_events ? "some" : "all", why));
      free (why);
    }
}

static void
give_events (struct recorder *recorder, struct task *task)
{
  int error = recorder->has_events
                  ? events_add_thread (&recorder->tracker.events, task->tid)
                  : 0;
  task->has_events = recorder->has_events && !error;
  if (error && error != ESRCH)
    recorder->events_error = error;
}

/* Add the threads of TARGET that are not known; return whether there were
   any.  Unless they NEED_EVENTS, they have inherited them.  */
static bool
find_threads (struct recorder *recorder, struct target *target,
              bool need_events)
{
  struct roster *roster = &recorder->tracker.roster;
  size_t before = target->tasks.count;
  id_list ids = { 0 };
  procfs_list (target->pid, &ids);
  for (size_t i = 0; i < ids.count; i++)
    {
      struct task_status status;
      if (roster_task (roster, ids.items[i])
          || !procfs_status (ids.items[i], &status) || status.is_ending)
        continue;
      struct task *task = roster_add_task (roster, target, ids.items[i],
                                           clock_now (CLOCK_BOOTTIME), false);
      memcpy (task->name, status.name, sizeof task->name);
      task->has_events = recorder->has_events;
      if (need_events)
        give_events (recorder, task);
    }
  free (ids.items);
  return target->tasks.count > before;
}

static struct target *
adopt (struct recorder *recorder, int pid, int parent, bool need_events)
{
  struct roster *roster = &recorder->tracker.roster;
  struct target *target
      = roster_add_target (roster, pid, parent, clock_now (CLOCK_BOOTTIME));
  clocks_start_target (target);
  for (int i = 0;
       i < MOST_SEARCHES && find_threads (recorder, target, need_events); i++)
    continue;
  /* Whatever is mapped after this is in the events' records.  */
  roster_read_mappings (roster, target);
  if (target->tasks.count)
    target_read_command (target, target->tasks.items[0]->tid, NULL);
  return target;
}

/* Add the children of targets that are not known; return whether there were
   any.  */
static bool
find_children (struct recorder *recorder, bool need_events)
{
  struct roster *roster = &recorder->tracker.roster;
  bool found = false;
  id_list ids = { 0 };
  procfs_list (0, &ids);
  for (size_t i = 0; i < ids.count; i++)
    {
      int pid = ids.items[i];
      struct task_status status;
      if (pid == getpid () || !procfs_status (pid, &status) || status.is_ending
          || !roster_target (roster, status.parent))
        continue;
      /* A child that has inherited the events is announced by them.  */
      tracker_drain (&recorder->tracker);
      if (!roster_target (roster, pid))
        found |= adopt (recorder, pid, status.parent, need_events)->tasks.count
                 > 0;
    }
  free (ids.items);
  return found;
}

struct recorder *
recorder_attach (const struct settings *settings, int id, bool children)
{
  struct task_status status;
  struct process_identity identity;
  int pid = procfs_identity (id, &identity) ? identity.pid : 0;
  if (!pid || !procfs_status (pid, &status))
    {
      fail (kill (id, 0) == 0 || errno == EPERM
                ? "process %d cannot be seen in /proc; attach as root"
                : "there is no process %d",
            id);
      return NULL;
    }
  if (!check_settings (settings) || !may_inspect (pid))
    return NULL;
  struct recorder *recorder = new_recorder (settings, children);
  prepare_process (&recorder->tracker.roster);
  struct target *root = NULL;
  recorder->events_error = open_events (recorder, false);
  if (recorder->has_events || settings->clock == GMON_CLOCK_WALL)
    root = adopt (recorder, pid, status.parent, true);
  if (!recorder->tracker.events.descriptors.count && recorder->events_error
      && settings->clock != GMON_CLOCK_WALL)
    {
      char *why = why_no_events (recorder->events_error);
      fail ("%s.  With --clock=wall, blocked threads can still be recorded",
            why);
      free (why);
      root = NULL;
    }
  else if (root && !root->tasks.count)
    fail ("process %d has ended", pid);
  if (!root || !root->tasks.count || !target_writer (root))
    {
      recorder_stop (recorder, false);
      return NULL;
    }
  for (int i = 0;
       children && i < MOST_SEARCHES && find_children (recorder, true); i++)
    continue;
  recorder->ancestor = children ? pid : 0;
  recorder->used_before = family_cpu_time (recorder);
  warn_of_gaps (recorder);
  return recorder;
}

struct recorder *
recorder_await (const struct settings *settings, char *const *command)
{
  if (!check_settings (settings))
    return NULL;
  struct recorder *recorder = new_recorder (settings, true);
  recorder->tracker.command = command;
  recorder->ancestor = getpid ();
  recorder->used_before = family_cpu_time (recorder);
  /* The child inherits this thread's events, and its exec turns them on.  */
  int error = open_events (recorder, true);
  if (!error)
    error = events_add_thread (&recorder->tracker.events, 0);
  if (!error)
    return recorder;
  char *why = why_no_events (error);
  fail ("%s", why);
  free (why);
  recorder_stop (recorder, false);
  return NULL;
}

/* Read from /proc what records that were lost, or never made, would have
   told.  */
static void
catch_up (struct recorder *recorder)
{
  struct roster *roster = &recorder->tracker.roster;
  for (size_t i = 0; i < roster->targets.count; i++)
    if (roster->targets.items[i]->tasks.count)
      {
        find_threads (recorder, roster->targets.items[i], false);
        roster_read_mappings (roster, roster->targets.items[i]);
      }
  if (recorder->tracker.follows_children)
    find_children (recorder, false);
}

/* Remove the tasks whose end no record has told.  */
static void
forget_gone (struct roster *roster, struct target *target, bool suspects_all)
{
  for (size_t i = target->tasks.count; i-- > 0;)
    {
      struct task *task = target->tasks.items[i];
      struct task_status status;
      if (task->has_events && !suspects_all)
        continue;
      /* A record of its end may be on its way, behind its last samples.  */
      if (task->is_gone)
        roster_remove_task (roster, task);
      else
        task->is_gone
            = !procfs_status (task->tid, &status) || status.is_ending;
    }
}

static void
settle (struct recorder *recorder)
{
  struct tracker *tracker = &recorder->tracker;
  struct roster *roster = &tracker->roster;
  for (size_t i = 0; i < roster->targets.count; i++)
    if (roster->targets.items[i]->tasks.count)
      clocks_read (roster->targets.items[i]);
  tracker_drain (tracker);
  for (size_t i = roster->targets.count; i-- > 0;)
    {
      struct target *target = roster->targets.items[i];
      if (!target->tasks.count)
        continue;
      tracker->charged += clocks_settle (target, &tracker->settlement);
      target_read_title (target);
      forget_gone (roster, target, tracker->lost);
    }
  if (EXCHANGE (tracker->settlement.samples_were_lost, false)
      || recorder->events_error)
    catch_up (recorder);
}

static void
look (struct recorder *recorder)
{
  struct tracker *tracker = &recorder->tracker;
  for (size_t i = 0; i < tracker->roster.targets.count; i++)
    {
      struct target *target = tracker->roster.targets.items[i];
      for (size_t j = 0; j < target->tasks.count; j++)
        if (!waits_look (target->tasks.items[j], &tracker->walker)
            && !EXCHANGE (target->hides_waits, true))
          tracker_warn (tracker, target, why_no_blocked_stacks ());
    }
}

/* An order in any profile is for all, since most of a run's processes may have
   no profile yet.  */
static void
follow_switches (struct recorder *recorder)
{
  struct roster *roster = &recorder->tracker.roster;
  uint64_t order = recorder->order;
  for (size_t i = 0; i < roster->targets.count; i++)
    {
      struct store *store = &roster->targets.items[i]->store;
      bool on;
      if (switch_take_order (store, &on) && store->obeyed > order)
        order = store->obeyed;
    }
  if (EXCHANGE (recorder->order, order) == order)
    return;
  settle (recorder);
  roster->is_paused = !(order & 1);
  recorder->was_paused |= roster->is_paused;
  for (size_t i = 0; i < roster->targets.count; i++)
    target_set_paused (roster->targets.items[i], roster->is_paused);
}

/* Do WORK if it is due, and set when it is due again: after PERIOD, or after
   SHARE times what it took.  */
static void
do_if_due (struct recorder *recorder, void (*work) (struct recorder *),
           int64_t *due, int64_t period, int share)
{
  int64_t now = clock_now (CLOCK_BOOTTIME);
  if (now < *due)
    return;
  int64_t before = clock_now (CLOCK_THREAD_CPUTIME_ID);
  work (recorder);
  int64_t cost = clock_now (CLOCK_THREAD_CPUTIME_ID) - before;
  *due = now + greater (period, lesser (cost * share, SECOND));
}

bool
recorder_run (struct recorder *recorder, int64_t ns, int wake)
{
  struct tracker *tracker = &recorder->tracker;
  struct roster *roster = &tracker->roster;
  bool is_wall = roster->run.settings.clock == GMON_CLOCK_WALL;
  int64_t now = clock_now (CLOCK_BOOTTIME);
  int64_t end = now + lesser (ns, FOR_EVER - now);
  if (!roster->root)
    prepare_process (roster);
  for (bool is_woken = false;
       !is_woken && now < end && (!roster->root || roster->task_count);
       now = clock_now (CLOCK_BOOTTIME))
    {
      int64_t next
          = lesser (end, now + (roster->root ? DRAIN_PERIOD : MILLISECOND));
      if (is_wall && !roster->is_paused)
        next = lesser (next, recorder->next_look);
      is_woken = events_wait (&tracker->events, next - now, wake);
      bool had_root = roster->root;
      tracker_drain (tracker);
      if (roster->root && !had_root)
        warn_of_gaps (recorder);
      if (is_wall)
        do_if_due (recorder, look, &recorder->next_look,
                   recorder->period / 2 + random () % recorder->period,
                   LOOKING_SHARE);
      do_if_due (recorder, settle, &recorder->next_settling, SETTLING_PERIOD,
                 SETTLING_SHARE);
      follow_switches (recorder);
    }
  return !roster->root || roster->task_count;
}

const char *
recorder_path (const struct recorder *recorder)
{
  struct target *root = recorder->tracker.roster.root;
  if (!root || !target_writer (root))
    return NULL;
  return root->aside && !root->tasks.count ? root->aside : root->path;
}

/* The events have also counted the processes that ended between two readings
   of the clocks.  Their parents know of the time that they took to end.  */
static void
close_accounts (struct recorder *recorder)
{
  struct tracker *tracker = &recorder->tracker;
  struct roster *roster = &tracker->roster;
  if (roster->run.settings.clock == GMON_CLOCK_WALL)
    look (recorder);
  int64_t used = recorder->used_before < 0 ? -1 : family_cpu_time (recorder);
  settle (recorder);
  struct event_totals totals = events_stop (&tracker->events);
  tracker_drain (tracker);
  if (totals.lost > tracker->lost)
    tracker_lose (tracker, totals.lost - tracker->lost);
  /* One process that runs on has its own clock, which is more exact.  */
  if (tracker->has_double_counts || tracker->events.counts_strangers
      || (!tracker->follows_children && roster->task_count))
    totals.ns = 0;
  int64_t rest = greater (totals.ns - tracker->discounted,
                          used < 0 ? 0 : used - recorder->used_before)
                 - tracker->charged;
  if (rest > tracker->settlement.slack * (int64_t)(roster->task_count + 1)
      && !recorder->was_paused)
    clocks_charge_ended (
        roster_ended_target (roster, clock_now (CLOCK_BOOTTIME)), rest,
        &tracker->settlement);
}

void
recorder_stop (struct recorder *recorder, bool was_killed)
{
  struct tracker *tracker = &recorder->tracker;
  tracker_drain (tracker);
  if (tracker->roster.root && tracker->roster.root->path)
    close_accounts (recorder);
  if (tracker->command && tracker->roster.task_count)
    warning ("recording has ended with the command, but some of its processes "
             "run on; keep a daemon in the foreground, or use 'gprof-multi "
             "attach'");
  events_close (&tracker->events);
  roster_end (&tracker->roster,
              was_killed ? GMON_STATE_OPEN : GMON_STATE_EXITED);
  forget_roster ();
  kernel_names_free (&tracker->kernel_names);
  free (tracker->warned.items);
  free (recorder);
}
