#include "libmcount/life/threads.h"

#include "libmcount/base/aside.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/count/arcs.h"
#include "libmcount/life/process.h"
#include "libmcount/signals/masks.h"

#include <sys/mman.h>

enum
{
  /* How many threads that look alive are checked before a struct is added.  */
  SUSPECTS = 4
};

__thread struct thread *current_thread;

static struct lock lock;
static struct thread *threads;
static struct thread *spares; /* Those that are free or ending.  */
static struct thread *first_thread;
static struct thread *next_suspect;
static bool has_other_threads;
static struct pretence first_pretence;

struct thread *
all_threads (void)
{
  return LOAD (threads);
}

static size_t
arc_cache_size (void)
{
  return round_up (arc_cache_room () * sizeof (struct gmon_arc *),
                   startup.page_size);
}

/* One mapping: a guard page, the signal stack, the work stack, the struct and
   the arc cache.  Only the pages that are touched take memory.  */
static struct thread *
new_thread (void)
{
  size_t guard = startup.page_size;
  size_t signal_stack_size = is_address_space_limited ()
                                 ? SIGNAL_STACK_SIZE / 4
                                 : SIGNAL_STACK_SIZE;
  size_t stacks = guard + signal_stack_size + WORK_STACK_SIZE;
  size_t body = round_up (sizeof (struct thread), startup.page_size);
  char *memory = pages_map (stacks + body + arc_cache_size ());
  if (!memory)
    return NULL;
  SYSCALL (mprotect, memory, guard, PROT_NONE);
  struct thread *thread = (struct thread *)(memory + stacks);
  thread->signal_stack.ours
      = (stack_t){ memory + guard, 0, signal_stack_size };
  thread->signal_stack.work_top = memory + stacks;
  thread->arc_cache = (struct gmon_arc **)(memory + stacks + body);
  thread->generation = process_generation;
  /* However a child is forked, its first call misses and finds that out.  */
  pages_clear_on_fork (thread->arc_cache, arc_cache_size ());
  thread->next = threads;
  STORE (threads, thread);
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
  /* Cancelled threads, and those that libc starts, end without a word.  */
  for (int i = 0; i < SUSPECTS && threads; i++)
    {
      struct thread *thread = next_suspect ? next_suspect : threads;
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
  tables_reset (&thread->tables);
  pages_clear (thread->arc_cache, arc_cache_size ());
}

struct thread *
thread_reserve (void)
{
  lock_take (&lock);
  has_other_threads = threads;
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
  thread->account = (struct account){ 0 };
  ATOMIC_ADD (thread->lives, 1);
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
  unwinder_set_stack (&thread->unwinder, top);
  signal_stack_install (&thread->signal_stack);
  *mask = masks_take_over (*mask | thread->start.blocked);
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
thread_restore_first (void)
{
  if (!current_thread && first_thread && first_thread->tid == thread_id ())
    {
      become (first_thread);
      mask_pretence = first_pretence;
    }
}

void
thread_end (void)
{
  struct thread *thread = current_thread;
  process_check_fork ();
  if (!thread || thread->state != THREAD_RUNNING)
    return;
  signal_set mask = block_signals ();
  sampler_wind_down (thread);
  add_spare (thread, THREAD_ENDING);
  restore_signals (mask);
}

void
threads_clear_arc_caches (void)
{
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    pages_clear (thread->arc_cache, arc_cache_size ());
}

void
threads_forget_parent (void)
{
  lock = (struct lock){ 0 };
  spares = NULL;
  has_other_threads = false;
  for (struct thread *thread = threads; thread; thread = thread->next)
    {
      /* A child inherits neither timers nor perf events.  */
      thread->sampler = (struct sampler){ 0 };
      thread->watch = (struct watch){ 0 };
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

long
with_own_descriptors (long (*work) (void *), void *argument)
{
  if (!LOAD (has_other_threads))
    {
      long result = work (argument);
      if (result != -EMFILE)
        return result;
    }
  return run_aside (work, argument);
}
