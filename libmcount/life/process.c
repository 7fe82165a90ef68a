#include "libmcount/life/process.h"

#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/count/arcs.h"
#include "libmcount/count/chosen_objects.h"
#include "libmcount/life/profile.h"
#include "libmcount/life/threads.h"
#include "libmcount/objects/objects.h"
#include "libmcount/objects/title.h"
#include "libmcount/patch/patch.h"
#include "libmcount/runtimes/runtimes.h"
#include "libmcount/sample/accounts.h"
#include "libmcount/sample/observer.h"
#include "libmcount/sample/sampler.h"
#include "libmcount/signals/actions.h"
#include "libmcount/state/gate.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/store.h"
#include "libmcount/store/switch.h"

static long own_pid;

/* True until the kernel clears it in a forked child.  */
static bool *not_forked;

/* A sandbox has ended all recording, and the wrappers only pass calls on.  */
static bool is_halted;

static void
start_file (void)
{
  own_pid = process_id ();
  process_generation++;
  if (not_forked)
    *not_forked = true;
  profile_open ();
  chosen_objects_start_file ();
  objects_start_file ();
  title_start_file ();
  runtimes_start_file ();
  patch_start_file ();
  apply_recording ();
  follow_switch ();
  accounts_start_file ();
}

static enum signal_fate
on_toggle (const siginfo_t *info, ucontext_t *context)
{
  (void)info, (void)context;
  if (process_owns_memory ())
    toggle_recording ();
  return SIGNAL_SHARED;
}

static enum signal_fate
on_bus_error (const siginfo_t *info, ucontext_t *context)
{
  (void)context;
  if (info->si_code > 0 && patch_survive_fault (info->si_addr))
    return SIGNAL_OURS;
  if (info->si_code <= 0 || !store_survive_fault (&own_store, info->si_addr))
    return SIGNAL_THEIRS;
  arc_caches_enable (false);
  return SIGNAL_OURS;
}

static void
claim_signals (void)
{
  signals_claim (SIGBUS, on_bus_error);
  if (run.settings.signal)
    signals_claim (run.settings.signal, on_toggle);
  sampler_init ();
}

/* Note what is wrong with the settings, and say it once in a run.  */
static void
report_settings (void)
{
  for (const struct setting *row = setting_table; row->variable; row++)
    {
      const char *fault = run_apply_setting (row);
      const char *const *words = WORDS (
          row->variable, "=", environment_value (row->variable), " ", fault);
      if (fault)
        add_note (&own_store, words);
      if (fault && run.is_first)
        say (words);
    }
  if (run.settings.source == SOURCE_OUTSIDE && run.is_first)
    SAY ("GMON_SOURCE=outside works only with 'gprof-multi run'");
}

/* Without these, the program's signals could not be kept as they are.  */
static bool
has_vital_calls (void)
{
  return gate_meets (NEEDED_TO_RECORD | NEEDED_TO_SAMPLE, NULL)
         && process_id () > 0 && thread_id () > 0
         && !VITAL_SYSCALL (rt_sigprocmask, SIG_BLOCK, 0, 0,
                            sizeof (signal_set))
         && !VITAL_SYSCALL (sigaltstack, 0, &(stack_t){ 0 });
}

void
process_probe_sandbox (void)
{
  signal_set mask = block_signals ();
  gate_probe ();
  restore_signals (mask);
}

/* Valgrind's own time is of no interest, and it takes a walk of the stack for
   errors of the program's.  */
static void
suit_valgrind (void)
{
  if (!surroundings.is_valgrind || !run.settings.hz)
    return;
  run.settings.hz = process_record->hz = 0;
  NOTE ("the program ran under Valgrind, so only its calls were counted");
}

bool
process_start (void)
{
  if (!has_vital_calls ())
    {
      if (!run.has_complained)
        SAY ("cannot record: a sandbox refuses getpid, gettid or a call for"
             " signals");
      return false;
    }
  signal_set mask = block_signals ();
  bool has_memory = run_init ();
  if (has_memory)
    {
      if (is_address_space_limited ())
        arc_caches_shrink ();
      not_forked = pages_map (startup.page_size);
      pages_clear_on_fork (not_forked, startup.page_size);
      set_recording (!run.settings.paused);
      start_file ();
      report_settings ();
      suit_valgrind ();
      arcs_init (thread_self);
      claim_signals ();
      thread_adopt (&mask);
      observer_start ();
    }
  else
    SAY ("cannot record: ", error_text (-ENOMEM));
  restore_signals (mask);
  return has_memory;
}

static void
start_child (void)
{
  run.is_first = false;
  if (is_halted)
    {
      if (not_forked)
        *not_forked = true;
      return;
    }
  threads_forget_parent ();
  objects_forget_parent ();
  signals_forget_parent ();
  observer_forget_parent ();
  start_file ();
  thread_continue_in_child ();
  observer_start ();
}

void
process_start_child (void)
{
  signal_set mask = block_signals ();
  /* GMON_COUNT may have seen the system call, and started the child.  */
  if (own_pid && (own_pid != process_id () || (not_forked && !*not_forked)))
    start_child ();
  restore_signals (mask);
}

void
process_check_fork (void)
{
  if (!not_forked || *not_forked)
    return;
  signal_set mask = block_signals ();
  if (!*not_forked)
    start_child ();
  restore_signals (mask);
}

bool
process_owns_memory (void)
{
  process_check_fork ();
  return !LOAD (is_halted) && process_id () == own_pid;
}

struct thread *
thread_self (void)
{
  process_check_fork ();
  if (!current_thread && process_owns_memory ())
    {
      signal_set mask = block_signals ();
      thread_restore_first ();
      if (!current_thread)
        thread_adopt (&mask);
      restore_signals (mask);
    }
  return current_thread;
}

void
thread_end (void)
{
  process_check_fork ();
  if (!current_thread || current_thread->state != THREAD_RUNNING)
    return;
  signal_set mask = block_signals ();
  thread_wind_down (current_thread);
  restore_signals (mask);
}

void
process_finish (enum gmon_state state)
{
  if (!process_owns_memory ())
    return;
  signal_set mask = block_signals ();
  if (current_thread)
    {
      sampler_settle (current_thread);
      accounts_close (current_thread->writer);
    }
  if (state == GMON_STATE_EXITED)
    chosen_objects_report ();
  title_refresh ();
  runtimes_finish_file ();
  objects_finish_file ();
  STORE (process_record->state, state);
  store_finish (&own_store);
  profile_flush ();
  restore_signals (mask);
}

void
process_halt (void)
{
  process_finish (GMON_STATE_DETACHED);
  STORE (is_halted, true);
  STORE (process_record, &no_process_record);
  arc_caches_enable (false);
  if (recording_follower)
    recording_follower ();
}

void
process_resume (void)
{
  if (!process_owns_memory ())
    return;
  signal_set mask = block_signals ();
  store_resume (&own_store);
  STORE (process_record->state, GMON_STATE_OPEN);
  restore_signals (mask);
}
