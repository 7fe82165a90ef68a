#include "libmcount/sample/kernel.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/startup.h"
#include "libmcount/objects/objects.h"
#include "libmcount/sample/accounts.h"
#include "libmcount/sample/perf.h"
#include "libmcount/sample/ticks.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"
#include "libmcount/store/kernel_names.h"
#include "libmcount/store/notes.h"

enum
{
  SAMPLE_TYPE = PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN
                | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
  STACK_COPY = 16 << 10,
  LONGEST_CHAIN = 127,
  LARGEST_RECORD = STACK_COPY + 2048,
  RING_SIZE = 512 << 10
};

/* The ring is emptied once a tick at worst, and must hold that many.  */
#define SHORTEST_PERIOD (MILLISECOND / 2)

static struct lock lock;
static struct kernel_names names;
static bool has_tried_names;

static long
load_names (void *unused)
{
  (void)unused;
  return kernel_names_load (&names);
}

static bool
has_names (void)
{
  return LOAD (has_tried_names) && names.count;
}

static void
complain_once (const char *cause)
{
  static unsigned noted_in;
  unsigned before = EXCHANGE (noted_in, process_generation);
  if (before == process_generation)
    return;
  NOTE ("the kernel's frames are missing: ", cause);
  if (run.is_first && !before)
    SAY ("the kernel's frames are not recorded: ", cause);
}

void
kernel_source_start (struct kernel_source *source)
{
  if (!run.settings.kernel || !run.settings.hz || source->ring.control
      || source->is_refused)
    return;
  /* A little off the round number, which a loop might share.  */
  source->period = greater (SECOND / run.settings.hz, SHORTEST_PERIOD);
  source->period += source->period / 17;
  struct perf_event_attr attributes
      = { .sample_period = source->period,
          .sample_type = SAMPLE_TYPE,
          .exclude_user = 1,
          .exclude_callchain_user = 1,
          .use_clockid = 1,
          .clockid = CLOCK_BOOTTIME,
          .sample_regs_user = PERF_USER_REGISTERS,
          .sample_stack_user = STACK_COPY,
          .sample_max_stack = LONGEST_CHAIN };
  long mapping = perf_open_ring (&attributes, RING_SIZE);
  source->is_refused = mapping < 0;
  if (mapping < 0)
    {
      complain_once (mapping == -ENOMEM
                         ? "there is too little locked memory (ulimit -l)"
                         : "they need CAP_PERFMON, or "
                           "kernel.perf_event_paranoid at 1 or less");
      return;
    }
  source->opened = clock_now (CLOCK_THREAD_CPUTIME_ID);
  source->ring = (struct perf_ring){ (void *)mapping,
                                     (uint8_t *)mapping + startup.page_size,
                                     RING_SIZE };
}

void
kernel_source_stop (struct kernel_source *source)
{
  if (source->ring.control)
    perf_close (source->ring.control, RING_SIZE);
  source->ring.control = NULL;
}

/* A short program may never need the names, but a daemon may give up the right
   to read them.  */
int64_t
kernel_source_prepare (struct kernel_source *source)
{
  if (!source->ring.control || has_names ()
      || !(run.is_first || perf_ring_head (&source->ring)))
    return 0;
  int64_t before = clock_now (CLOCK_THREAD_CPUTIME_ID);
  lock_take (&lock);
  if (!has_tried_names)
    with_own_descriptors (load_names, NULL);
  STORE (has_tried_names, true);
  lock_release (&lock);
  if (!has_names ())
    {
      complain_once ("/proc/kallsyms shows their addresses only with "
                     "CAP_SYSLOG, or kernel.kptr_restrict at 0");
      kernel_source_stop (source);
      source->is_refused = true;
    }
  return clock_now (CLOCK_THREAD_CPUTIME_ID) - before;
}

static uintptr_t
register_of (const ucontext_t *context, unsigned number)
{
  uintptr_t value;
  return *(uintptr_t *)memcpy (
      &value, (const char *)context + context_offset (number), sizeof value);
}

/* Whether the thread has only now come back from where SAMPLE found it.
   Another caller's frames can have the same size.  */
static bool
is_current (const struct perf_sample *sample, const ucontext_t *context)
{
  uintptr_t sp = sample->registers[STACK_REGISTER];
  return context && sample->stack_size
         && register_of (context, PC_REGISTER)
                == sample->registers[PC_REGISTER]
         && register_of (context, STACK_REGISTER) == sp
         && is_readable (sp + sample->stack_size - 8)
         && !memcmp ((const void *)sp, sample->stack, sample->stack_size);
}

/* The kernel stops copying at a page that was never touched, as in a large
   buffer.  Reading it once lets later copies pass.  */
static void
touch_rest (const struct perf_sample *sample)
{
  uintptr_t sp = sample->registers[STACK_REGISTER];
  for (size_t at = sample->stack_size;
       at < STACK_COPY && is_readable (sp + at);)
    at += PROBE_SIZE;
}

/* Walk the user's stack of SAMPLE.  Where the stack itself can be used, it is
   not cut at the end of the copy.  */
static struct place
locate (struct thread *thread, const struct perf_sample *sample,
        const ucontext_t *context)
{
  struct memory copy = { .start = sample->registers[STACK_REGISTER],
                         .size = sample->stack_size,
                         .bytes = sample->stack };
  if (is_current (sample, context))
    unwind_context (thread->unwinder, context, thread->stack);
  else
    unwind_copy (thread->unwinder, sample->registers, &copy, thread->stack);
  if (sample->stack_is_short && thread->stack->end != GMON_WALK_WHOLE)
    touch_rest (sample);
  return record_stack (thread->writer, thread->stack, false);
}

static void
find_cause (const struct perf_sample *sample, struct charge *charge)
{
  ucontext_t context;
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    memcpy ((char *)&context + context_offset (number),
            &sample->registers[number], sizeof (uintptr_t));
  if (is_in_system_call (&context, &charge->system_call))
    charge->cause = GMON_CAUSE_SYSTEM_CALL;
  else if (is_page_fault (&names, sample->callchain, sample->callchain_count))
    charge->cause = GMON_CAUSE_PAGE_FAULT;
}

/* Return whether the sample counts.  The time of our own handler is already in
   the period of the event that called it.  */
static bool
take (struct thread *thread, const struct perf_event_header *record,
      const ucontext_t *context, int64_t ns)
{
  struct perf_sample sample;
  if (record->type != PERF_RECORD_SAMPLE
      || !perf_sample_read (record, SAMPLE_TYPE, &sample)
      || !sample.has_registers)
    return false;
  const struct object *object = object_at (sample.registers[PC_REGISTER]);
  if (object && object->is_runtime)
    return false;
  struct charge charge = { .place = locate (thread, &sample, context),
                           .activity = GMON_ACTIVITY_KERNEL,
                           .samples = 1,
                           .ns = ns,
                           .at = sample.time };
  if (has_names () && charge.place.frame)
    charge.place.frame = add_kernel_frames (
        &names, thread->writer, thread->stack->depth, charge.place.frame,
        sample.callchain, sample.callchain_count);
  find_cause (&sample, &charge);
  charge_own (thread, charge);
  return true;
}

/* The spare takes room on the stack only when there is a sample.  */
static __attribute__ ((noinline)) int64_t
take_all (struct kernel_source *source, struct thread *thread,
          const ucontext_t *context, uint64_t head)
{
  _Alignas(8) uint8_t spare[LARGEST_RECORD];
  const struct perf_event_header *record;
  int64_t ns = 0;
  while ((record = perf_ring_oldest (&source->ring, head, spare)))
    {
      if (is_recording () && take (thread, record, context, source->period))
        ns += source->period;
      perf_ring_pass (&source->ring, record);
    }
  return ns;
}

struct kernel_samples
kernel_source_drain (struct kernel_source *source, struct thread *thread,
                     const ucontext_t *context)
{
  if (!source->ring.control)
    return (struct kernel_samples){ 0, false };
  uint64_t head = perf_ring_head (&source->ring);
  uint64_t filled = head - source->ring.control->data_tail;
  /* The first sample stands for the time from half a period on.  */
  bool is_young = !head
                  && clock_now (CLOCK_THREAD_CPUTIME_ID) - source->opened
                         < source->period / 2;
  return (struct kernel_samples){
    filled ? take_all (source, thread, context, head) : 0,
    !is_young && filled + LARGEST_RECORD <= RING_SIZE
  };
}

void
kernel_source_forget_parent (void)
{
  /* Another thread was reading the names.  */
  if (lock.state && !has_tried_names)
    names = (struct kernel_names){ 0 };
  lock = (struct lock){ 0 };
}
