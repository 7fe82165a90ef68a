#include "libmcount/sample/accounts.h"

#include "libmcount/base/clock.h"
#include "libmcount/objects/extents.h"
#include "libmcount/objects/objects.h"
#include "libmcount/sample/ledger.h"
#include "libmcount/sample/seams.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"

#include <sys/prctl.h>

/* Parts of the process's CPU time.  */
static struct books
{
  int64_t first; /* What came before this profile.  */
  int64_t covered;
  int64_t process_start;
  int64_t thread_starts;
  int64_t children; /* Their time, when the accounts were closed.  */
} books;

struct place
record_stack (struct writer *writer, const struct stack *stack,
              bool is_blocked)
{
  gmon_ref caller = 0;
  bool in_unknown = false;
  for (size_t depth = stack->depth; depth-- > 0;)
    {
      const struct stack_frame *frame = &stack->frames[depth];
      struct object *object = frame->object;
      bool is_ours = object && object->is_runtime;
      bool is_known = object && object->ref;
      /* The program does not know of the wrappers between its frames, and a
         run of nameless frames says no more than one.  */
      if (is_ours ? depth > 0 || (is_blocked && caller)
                  : !is_known && in_unknown)
        continue;
      in_unknown = !is_known;
      uintptr_t pseudo_address = is_ours ? GMON_AT_PROFILER : GMON_AT_UNKNOWN;
      struct gmon_frame model = { is_known ? frame->address : pseudo_address,
                                  caller, is_known ? object->ref : 0 };
      bool is_new;
      caller = intern_frame (writer, stack->depth - 1 - depth, model, &is_new);
      if (is_new && is_known)
        record_extent (writer, object, frame->address);
      if (!caller)
        break;
    }
  return (struct place){ caller, stack->end };
}

gmon_ref
charge_own (struct thread *thread, struct charge charge)
{
  char name[GMON_THREAD_NAME_SIZE] = "";
  if (!SYSCALL (prctl, PR_GET_NAME, name) || !LOAD (thread->account->record))
    account_name (&own_store, thread->account, thread->tid, name);
  return charge_time (thread->writer, thread->account, charge);
}

static struct charge
unsampled (struct writer *writer, int64_t ns, enum gmon_cause cause)
{
  return (struct charge){ .place = unsampled_place (writer),
                          .activity = GMON_ACTIVITY_RUNNING,
                          .cause = cause,
                          .ns = ns };
}

gmon_ref
charge_own_unsampled (struct thread *thread, int64_t ns, enum gmon_cause cause)
{
  return charge_own (thread, unsampled (thread->writer, ns, cause));
}

void
charge_own_work (struct thread *thread, int64_t ns)
{
  struct gmon_frame frame = { .address = GMON_AT_PROFILER };
  struct place place
      = { intern_frame (thread->writer, 0, frame, &(bool){ false }),
          GMON_WALK_WHOLE };
  charge_own (thread, (struct charge){ .place = place,
                                       .activity = GMON_ACTIVITY_RUNNING,
                                       .ns = ns });
}

static bool
keeps_accounts (void)
{
  return process_record->hz && process_record->clock == GMON_CLOCK_CPU
         && !(process_record->flags & GMON_PROCESS_WAS_PAUSED);
}

/* The clock starts at 0 in a forked child, but runs on through an exec.  What
   came before the run's first program is none of the run's.  */
void
accounts_start_file (void)
{
  bool is_forked = process_generation > 1;
  int64_t first = is_forked ? 0 : clock_now (CLOCK_PROCESS_CPUTIME_ID);
  if (first > 0 && keeps_accounts ())
    first -= time_in_exec (first);
  books = (struct books){ .first = first, .covered = first };
}

void
accounts_start_thread (const struct thread *thread, int64_t now)
{
  if (thread->tid == (int)process_record->pid)
    books.process_start = greater (now - books.covered, 0);
  else
    ATOMIC_ADD (books.thread_starts, now);
}

void
accounts_cover (int64_t ns)
{
  int64_t covered = ATOMIC_ADD (books.covered, ns);
  if (LOAD (process_record->end_sample))
    STORE (process_record->accounted_us,
           (uint32_t)((covered + books.children) / MICROSECOND));
}

static gmon_ref
charge_other_threads (struct writer *writer, int64_t ns, enum gmon_cause cause)
{
  struct account account = other_threads_account (&own_store);
  return charge_time (writer, &account, unsampled (writer, ns, cause));
}

/* The samples of short threads add up to their time only by chance, with a
   variance of at most the total times a sample's weight.  A sum that is
   further off shows that the scheduler has hidden them from the ticks.  */
static void
charge_shortfall (struct writer *writer)
{
  int64_t total = LOAD (books.covered) - books.first;
  int64_t missing = total - LOAD (own_store.charged_ns);
  int64_t steps = missing / ledger_grain ();
  if (steps > 0 && steps * steps > total / ledger_grain ())
    charge_other_threads (writer, missing, GMON_CAUSE_WITHHELD);
}

void
accounts_close (struct writer *writer)
{
  STORE (process_record->end_sample, 0);
  if (!keeps_accounts ())
    return;
  int64_t rest = greater (
      clock_now (CLOCK_PROCESS_CPUTIME_ID) - LOAD (books.covered), 0);
  int64_t own_start = lesser (EXCHANGE (books.process_start, 0), rest);
  int64_t starts
      = lesser (EXCHANGE (books.thread_starts, 0), rest - own_start);
  int64_t ends = rest - own_start - starts;
  if (own_start)
    charge_own_unsampled (current_thread, own_start, GMON_CAUSE_START);
  if (starts)
    charge_other_threads (writer, starts, GMON_CAUSE_START);
  /* With one thread, this is only the time since it was settled.  */
  bool is_alone = !has_other_threads && ends < MILLISECOND;
  books.children = children_time ();
  STORE (process_record->end_sample,
         is_alone ? charge_own_unsampled (current_thread, ends, GMON_CAUSE_END)
                  : charge_other_threads (writer, ends, GMON_CAUSE_END));
  accounts_cover (rest);
  if (!is_alone)
    charge_shortfall (writer);
}
