#include "libmcount/state/thread.h"

#include "libmcount/base/aside.h"

__thread struct thread *current_thread;
bool has_other_threads;

static struct thread *threads;

struct thread *
all_threads (void)
{
  return LOAD (threads);
}

void
threads_add (struct thread *thread)
{
  thread->next = threads;
  STORE (threads, thread);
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
