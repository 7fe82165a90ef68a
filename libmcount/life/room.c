#include "libmcount/life/room.h"

#include "libmcount/base/pages.h"
#include "libmcount/objects/identity.h"
#include "libmcount/patch/patch.h"
#include "libmcount/signals/stack.h"
#include "libmcount/state/arc_cache.h"
#include "libmcount/store/store.h"

/* The end of this module's variables, by courtesy of the linker.  */
extern char _end[] __attribute__ ((visibility ("hidden")));

static bool
limits_memory (int resource)
{
  return resource == RLIMIT_AS || resource == RLIMIT_DATA;
}

bool
is_room_call (const long *call)
{
  return call[0] == SYS_mlockall
         || (call[0] == SYS_setrlimit && limits_memory ((int)call[1]))
         || (call[0] == SYS_prlimit64 && limits_memory ((int)call[2])
             && call[3]);
}

/* mlockall fails if the whole address space is larger than the limit.  */
void
room_prepare (const long *call)
{
  if (call[0] == SYS_mlockall)
    arc_caches_shrink ();
}

/* A privileged process has no such limit, and keeps the room for counting in
   objects that it loads later.  */
bool
room_make_more (const long *call)
{
  if (call[0] == SYS_mlockall)
    patch_fit_limit (resource_limit (RLIMIT_MEMLOCK));
  return call[0] == SYS_mlockall;
}

static void
unlock (const void *start, const void *end)
{
  SYSCALL (munlock, start, (uintptr_t)end - (uintptr_t)start);
}

static void
unlock_own_pages (void)
{
  const struct mapped_file *file = &own_store.file;
  STORE (are_new_pages_locked, true);
  unlock (&__ehdr_start, _end);
  for (struct thread *thread = all_threads (); thread; thread = thread->next)
    unlock (thread->signal_stack->ours.ss_sp,
            (char *)thread->arc_cache + arc_cache_size ());
  for (size_t i = 0; i < LOAD (file->piece_count); i++)
    unlock (file->pieces[i].start,
            file->pieces[i].start + file->pieces[i].size);
}

void
room_settle (const long *call)
{
  if (call[0] == SYS_mlockall)
    unlock_own_pages ();
  else if (is_address_space_limited ())
    {
      arc_caches_shrink ();
      patch_fit_limit (resource_limit (RLIMIT_AS));
    }
}
