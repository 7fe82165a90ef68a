#include "libmcount/sample/accounts.h"

#include "libmcount/base/clock.h"
#include "libmcount/objects/extents.h"
#include "libmcount/objects/objects.h"
#include "libmcount/sample/ledger.h"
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

void
charge_own (struct thread *thread, struct charge charge)
{
  char name[GMON_THREAD_NAME_SIZE] = "";
  if (!SYSCALL (prctl, PR_GET_NAME, name) || !LOAD (thread->account->record))
    account_name (&own_store, thread->account, thread->tid, name);
  charge_time (thread->writer, thread->account, charge);
}

static struct charge
unsampled (struct writer *writer, int64_t ns, enum gmon_cause cause)
{
  return (struct charge){ .place = unsampled_place (writer),
                          .activity = GMON_ACTIVITY_RUNNING,
                          .cause = cause,
                          .ns = ns };
}

void
charge_own_unsampled (struct thread *thread, int64_t ns, enum gmon_cause cause)
{
  charge_own (thread, unsampled (thread->writer, ns, cause));
}

/* The clock starts at 0 in a forked child, but runs on through an exec.  What
   came before the run's first program is none of the run's.  */
void
accounts_start_file (void)
{
  bool is_forked = process_generation > 1;
  int64_t first = is_forked ? 0 : clock_now (CLOCK_PROCESS_CPUTIME_ID);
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
  ATOMIC_ADD (books.covered, ns);
}

static void
charge_other_threads (struct writer *writer, int64_t ns, enum gmon_cause cause)
{
  if (ns <= 0)
    return;
  struct account account = other_threads_account (&own_store);
  charge_time (writer, &account, unsampled (writer, ns, cause));
  accounts_cover (ns);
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
    {
      charge_other_threads (writer, missing, GMON_CAUSE_WITHHELD);
      accounts_cover (-missing);
    }
}

void
accounts_close (struct writer *writer)
{
  if (!process_record->hz || process_record->clock != GMON_CLOCK_CPU
      || process_record->flags & GMON_PROCESS_WAS_PAUSED)
    return;
  int64_t rest = clock_now (CLOCK_PROCESS_CPUTIME_ID) - LOAD (books.covered);
  int64_t start = lesser (EXCHANGE (books.process_start, 0), rest);
  if (start > 0)
    {
      charge_own_unsampled (current_thread, start, GMON_CAUSE_START);
      accounts_cover (start);
      rest -= start;
    }
  /* With one thread, the rest is only the time since it was settled.  */
  if (!has_other_threads && rest < MILLISECOND)
    return;
  start = lesser (EXCHANGE (books.thread_starts, 0), rest);
  charge_other_threads (writer, start, GMON_CAUSE_START);
  charge_other_threads (writer, rest - start, GMON_CAUSE_END);
  charge_shortfall (writer);
}
