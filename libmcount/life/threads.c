#include "libmcount/life/threads.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/sample/observer.h"
#include "libmcount/sample/sampler.h"
#include "libmcount/sample/watch.h"
#include "libmcount/signals/actions.h"
#include "libmcount/signals/stack.h"
#include "libmcount/state/process.h"

#include <sys/mman.h>

enum
{
  /* How many threads that look alive are checked before a struct is added.  */
  SUSPECTS = 4
};

/* A struct thread and what it points to.  */
struct whole_thread
{
  struct thread thread;
  struct signal_stack signal_stack;
  struct account account;
  struct sampler sampler;
  struct watch watch;
  struct writer writer;
  struct unwinder unwinder;
  struct stack stack;
};

static struct lock lock;
static struct thread *spares; /* Those that are free or ending.  */
static struct thread *first_thread;
static struct thread *next_suspect;
static struct pretence first_pretence;

/* One mapping: a guard page, the signal stack, the struct and the arc cache.
   Only the pages that are touched take memory.  */
static struct thread *
new_thread (void)
{
  size_t guard = startup.page_size;
  size_t signal_stack_size = round_up (SIGNAL_STACK_SIZE, startup.page_size);
  size_t stacks = guard + signal_stack_size;
  size_t body = round_up (sizeof (struct whole_thread), startup.page_size);
  char *memory = pages_map (stacks + body + arc_cache_size ());
  if (!memory)
    return NULL;
  SYSCALL (mprotect, memory, guard, PROT_NONE);
  struct whole_thread *whole = (struct whole_thread *)(memory + stacks);
  struct thread *thread = &whole->thread;
  whole->writer.store = &own_store;
  *thread = (struct thread){ .writer = &whole->writer,
                             .signal_stack = &whole->signal_stack,
                             .account = &whole->account,
                             .sampler = &whole->sampler,
                             .watch = &whole->watch,
                             .unwinder = &whole->unwinder,
                             .stack = &whole->stack };
  thread->signal_stack->ours
      = (stack_t){ memory + guard, 0, signal_stack_size };
  thread->arc_cache = (struct gmon_arc **)(memory + stacks + body);
  thread->generation = process_generation;
  /* In any forked child the first counted call then misses the cache, and
     the miss finds out about the fork.  */
  pages_clear_on_fork (thread->arc_cache, arc_cache_size ());
  threads_add (thread);
  return thread;
}

static bool
is_gone (const struct thread *thread)
{
  return SYSCALL (tgkill, process_id (), thread->tid, 0) == -ESRCH;
}

static struct thread *
find_unused (void)
{
  for (struct thread **link = &spares; *link; link = &(*link)->next_spare)
    {
      struct thread *thread = *link;
      if (thread->state == THREAD_FREE || is_gone (thread))
        {
          *link = thread->next_spare;
          return thread;
        }
    }
  /* Cancelled threads, and those that libc starts, end unseen by any wrapper.
   */
  for (int i = 0; i < SUSPECTS && all_threads (); i++)
    {
      struct thread *thread = next_suspect ? next_suspect : all_threads ();
      next_suspect = thread->next;
      if (LOAD (thread->state) == THREAD_RUNNING && is_gone (thread))
        return thread;
    }
  return NULL;
}

static void
leave_old_profile (struct thread *thread)
{
  if (thread->generation == process_generation)
    return;
  thread->generation = process_generation;
  writer_start (thread->writer, &own_store);
  arc_cache_clear (thread);
}

struct thread *
thread_reserve (void)
{
  lock_take (&lock);
  has_other_threads = all_threads ();
  struct thread *thread = find_unused ();
  if (!thread)
    thread = new_thread ();
  if (thread)
    STORE (thread->state, THREAD_RESERVED);
  lock_release (&lock);
  if (thread)
    {
      sampler_stop (thread);
      leave_old_profile (thread);
      thread->start = (struct thread_start){ 0 };
    }
  return thread;
}

static void
add_spare (struct thread *thread, enum thread_state state)
{
  lock_take (&lock);
  STORE (thread->state, state);
  thread->next_spare = spares;
  spares = thread;
  lock_release (&lock);
}

void
thread_unreserve (struct thread *thread)
{
  add_spare (thread, THREAD_FREE);
}

static void
become (struct thread *thread)
{
  current_thread = thread;
  arc_cache = thread->arc_cache;
}

static void
start_life (struct thread *thread)
{
  thread->tid = thread_id ();
  *thread->account = (struct account){ 0 };
  ATOMIC_ADD (thread->lives, 1);
  observer_begin_thread (thread);
  sampler_start (thread);
  STORE (thread->state, THREAD_RUNNING);
}

void
thread_begin (struct thread *thread, signal_set *mask)
{
  become (thread);
  /* An adopted thread may be anywhere in its stack, or in another.  */
  uintptr_t top
      = thread->start.routine ? (uintptr_t)__builtin_frame_address (0) : 0;
  if (!first_thread)
    {
      first_thread = thread;
      top = (uintptr_t)startup.arguments;
    }
  unwinder_set_stack (thread->unwinder, top);
  if (claimed_signals)
    signal_stack_install (thread->signal_stack);
  thread->sample_signal = LOAD (sample_signal);
  thread->holds_sample_signal = false;
  *mask = masks_take_over (*mask);
  if (thread == first_thread && !thread->lives)
    first_pretence = mask_pretence;
  start_life (thread);
}

void
thread_adopt (signal_set *mask)
{
  struct thread *thread = thread_reserve ();
  if (thread)
    thread_begin (thread, mask);
}

void
thread_restore_first (void)
{
  if (!current_thread && first_thread && first_thread->tid == thread_id ())
    {
      become (first_thread);
      mask_pretence = first_pretence;
    }
}

void
thread_wind_down (struct thread *thread)
{
  sampler_wind_down (thread);
  add_spare (thread, THREAD_ENDING);
}

void
sampling_stop_for_good (signal_set *mask)
{
  sampler_stop_all ();
  signals_give_back (mask);
}

void
threads_forget_parent (void)
{
  lock = (struct lock){ 0 };
  kernel_source_forget_parent ();
  spares = NULL;
  has_other_threads = false;
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    {
      /* A child inherits neither timers nor perf events.  */
      *thread->sampler = (struct sampler){ 0 };
      *thread->watch = (struct watch){ 0 };
      if (thread != current_thread)
        add_spare (thread, THREAD_FREE);
    }
}

void
thread_continue_in_child (void)
{
  if (!current_thread)
    return;
  leave_old_profile (current_thread);
  start_life (current_thread);
}
