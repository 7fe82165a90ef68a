#include "libmcount/life/process.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/count/arcs.h"
#include "libmcount/count/chosen_objects.h"
#include "libmcount/life/threads.h"
#include "libmcount/objects/objects.h"
#include "libmcount/sample/accounts.h"
#include "libmcount/sample/observer.h"
#include "libmcount/sample/sampler.h"
#include "libmcount/signals/actions.h"
#include "libmcount/state/run.h"
#include "libmcount/store/naming.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/store.h"

#include CPU_HEADER (libmcount/base, machine.h)

static long own_pid;

/* True until the kernel clears it in a forked child.  */
static bool *not_forked;

/* What the user asked for; there may be no file to record in.  */
static bool wants_recording;

void
set_recording (bool on)
{
  wants_recording = on;
  arc_caches_enable (on && own_store.header);
  if (on)
    __atomic_and_fetch (&process_record->flags, ~GMON_PROCESS_PAUSED,
                        __ATOMIC_RELAXED);
  else
    ATOMIC_OR (process_record->flags,
               GMON_PROCESS_PAUSED | GMON_PROCESS_WAS_PAUSED);
}

static long
add_process_record (void)
{
  struct gmon_process model = { .pid = own_pid,
                                .parent = SYSCALL (getppid),
                                .rank = run.rank,
                                .clock = run.settings.clock,
                                .hz = run.settings.hz,
                                .machine = ARCH_MACHINE,
                                .argument_count = run.word_count,
                                .run = run.id,
                                .start_ns = clock_now (CLOCK_REALTIME) };
  if (!store_add_process (&own_store, &model, run.host, run.command,
                          run.command_size))
    return -EFBIG;
  process_record = own_store.process;
  return 0;
}

static long
create_profile (void *path)
{
  static struct draft draft;
  long error = draft_create (&draft, ((struct text *)path)->start);
  if (error)
    return error;
  error = store_open (&own_store, draft.fd, run.settings.max_size, complain);
  if (!error)
    error = add_process_record ();
  if (!error)
    error = name_profile (&draft, path);
  draft_close (&draft);
  return error;
}

static void
close_profile (void)
{
  store_abandon (&own_store);
  process_record = &no_process_record;
}

static void
open_profile (void)
{
  static char buffer[PATH_MAX];
  struct text path = TEXT_IN (buffer);
  own_pid = process_id ();
  process_generation++;
  if (not_forked)
    *not_forked = true;
  wanted_path (&path);
  long error = path.overflowed ? -ENAMETOOLONG
                               : with_own_descriptors (create_profile, &path);
  if (error)
    {
      close_profile ();
      if (!EXCHANGE (run.has_complained, true))
        SAY ("cannot write ", buffer, ": ", error_text (error));
    }
  else
    own_store.path = buffer;
  notes_start_file (&own_store);
  chosen_objects_start_file ();
  objects_start_file ();
  set_recording (wants_recording);
  accounts_start_file ();
}

static enum signal_fate
on_toggle (const siginfo_t *info, ucontext_t *context)
{
  (void)info, (void)context;
  if (process_owns_memory ())
    set_recording (!wants_recording);
  return SIGNAL_SHARED;
}

static enum signal_fate
on_bus_error (const siginfo_t *info, ucontext_t *context)
{
  (void)context;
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
}

/* Without these, the program's signals could not be kept as they are.  */
static bool
has_vital_calls (void)
{
  return process_id () > 0 && thread_id () > 0
         && !VITAL_SYSCALL (rt_sigprocmask, SIG_BLOCK, 0, 0,
                            sizeof (signal_set))
         && !VITAL_SYSCALL (sigaltstack, 0, &(stack_t){ 0 });
}

bool
process_start (void)
{
  if (!has_vital_calls ())
    {
      SAY ("cannot record: getpid, gettid, rt_sigprocmask or sigaltstack is "
           "refused");
      return false;
    }
  signal_set mask = block_signals ();
  bool has_memory = run_init ();
  if (has_memory)
    {
      not_forked = pages_map (startup.page_size);
      pages_clear_on_fork (not_forked, startup.page_size);
      wants_recording = !run.settings.paused;
      open_profile ();
      report_settings ();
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
  close_profile ();
  threads_forget_parent ();
  objects_forget_parent ();
  signals_forget_parent ();
  observer_forget_parent ();
  open_profile ();
  thread_continue_in_child ();
  observer_start ();
}

void
process_start_child (void)
{
  signal_set mask = block_signals ();
  if (own_pid)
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
  return process_id () == own_pid;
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
  STORE (process_record->state, state);
  store_finish (&own_store);
  restore_signals (mask);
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
