/* What the runtime keeps for each thread.  Once the kernel says that a thread
   is gone, its struct goes to the next new thread.  So hooks may run at any
   point of a thread's end, and memory follows the number of threads alive at
   once.  A struct is never unmapped.  */

#ifndef LIBMCOUNT_STATE_THREAD_H
#define LIBMCOUNT_STATE_THREAD_H

#include "libmcount/base/lock.h"

enum thread_state
{
  THREAD_FREE,
  THREAD_RESERVED, /* For a thread that is being created.  */
  THREAD_RUNNING,
  THREAD_ENDING
};

/* What a new thread is to do.  */
struct thread_start
{
  void *(*routine) (void *);
  void *argument;
};

struct thread
{
  struct thread *next;
  struct thread *next_spare;
  enum thread_state state;
  int tid;
  unsigned lives;      /* How many threads this struct has served.  */
  unsigned generation; /* Of the profile that WRITER is in.  */
  struct gmon_arc **arc_cache;
  uint32_t displacements; /* From ARC_CACHE, lately.  */
  /* While a function of the runtime calls one of the program's, this is the
     address that the former will return to.  */
  uintptr_t outer_caller;
  bool call_was_cut_short; /* See signals/resume.h.  */
  bool has_wait_mask;
  signal_set wait_mask;
  uintptr_t last_wait;     /* Tells one place of waiting from another.  */
  int child_with_own_mask; /* The id of a vfork child; see signals/masks.h.  */
  int sample_signal;
  /* The sampling signal is really blocked, to keep one of the program's own
     pending.  */
  bool holds_sample_signal;
  struct thread_start start;

  /* The higher layers define these, and life/threads.c allocates them.  */
  struct writer *writer;
  struct signal_stack *signal_stack;
  struct account *account;
  struct sampler *sampler;
  struct watch *watch;
  struct unwinder *unwinder;
  struct stack *stack;
};

/* NULL in a thread that the runtime has not seen yet.  */
extern __thread struct thread *current_thread;

/* The first of a list that only grows at its head.  */
struct thread *all_threads (void);

/* Add THREAD to the list.  The caller holds the lock of life/threads.c.  */
void threads_add (struct thread *thread);

/* Whether the process has ever had a second thread.  */
extern bool has_other_threads;

/* Call WORK where the descriptors that it opens cannot meet the program's.
   Signals are blocked.  */
long with_own_descriptors (long (*work) (void *), void *argument);

#endif
