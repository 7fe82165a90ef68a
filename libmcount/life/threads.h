/* What the runtime keeps for each thread.  Once the kernel says that a thread
   is gone, all of it goes to the next new one, so hooks may run at any point
   of a thread's end and memory follows the number of threads alive at once.
   Nothing is ever unmapped.  */

#ifndef LIBMCOUNT_LIFE_THREADS_H
#define LIBMCOUNT_LIFE_THREADS_H

#include "libmcount/base/lock.h"
#include "libmcount/sample/accounts.h"
#include "libmcount/sample/sampler.h"
#include "libmcount/sample/watch.h"
#include "libmcount/signals/stack.h"
#include "libmcount/store/writer.h"
#include "unwind/unwind.h"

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
  signal_set blocked; /* Of the claimed signals.  */
};

struct thread
{
  struct thread *next;
  struct thread *next_spare;
  enum thread_state state;
  int tid;
  unsigned lives;      /* How many threads it has served.  */
  unsigned generation; /* Of the profile that TABLES are in.  */
  struct gmon_arc **arc_cache;
  uint32_t displacements; /* From ARC_CACHE, lately.  */
  /* Who called the runtime's function that is calling the program's.  */
  uintptr_t outer_caller;
  void **restart_point; /* These two are for signals/resume.c.  */
  bool call_was_cut_short;
  struct thread_start start;
  struct signal_stack signal_stack;
  struct account account;
  struct sampler sampler;
  struct watch watch;
  struct tables tables;
  struct unwinder unwinder;
  struct stack stack;
};

extern __thread struct thread *current_thread;

/* The calling thread, adopted if it is new to us; NULL for want of memory.  */
struct thread *thread_self (void);

/* The calling thread is about to end.  */
void thread_end (void);

/* Some loaders reset the first thread's variables after relocation.  */
void thread_restore_first (void);

/* The first of a list that only grows at its head.  */
struct thread *all_threads (void);

void threads_clear_arc_caches (void);

/* For the rest, signals are blocked.  *MASK is the mask that the caller will
   restore, from which the claimed signals are taken.  */

void thread_adopt (signal_set *mask);

/* Set a struct aside for a new thread, which calls thread_begin with it.  */
struct thread *thread_reserve (void);
void thread_unreserve (struct thread *thread);
void thread_begin (struct thread *thread, signal_set *mask);

void threads_forget_parent (void);
void thread_continue_in_child (void);

/* Call WORK where the descriptors that it opens cannot meet the program's.  */
long with_own_descriptors (long (*work) (void *), void *argument);

#endif
