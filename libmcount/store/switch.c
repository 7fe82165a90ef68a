#include "libmcount/store/switch.h"

#include <fcntl.h>

bool
switch_take_order (struct store *store, bool *on)
{
  uint64_t order = store->position ? LOAD (store->position->order) : 0;
  if (!order || order == LOAD (store->obeyed)
      || EXCHANGE (store->obeyed, order) == order)
    return false;
  STORE (store->position->obeyed, order);
  *on = order & 1;
  return true;
}

static uint64_t
read_order (const char *path, uint64_t run)
{
  struct gmon_header header = { 0 };
  struct gmon_process process = { 0 };
  struct gmon_switch position = { 0 };
  long fd = SYSCALL (openat, AT_FDCWD, path,
                     O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return 0;
  SYSCALL (pread64, fd, &header, sizeof header, 0);
  SYSCALL (pread64, fd, &process, sizeof process, header.first);
  SYSCALL (pread64, fd, &position, sizeof position,
           header.first + process.record.size);
  SYSCALL (close, fd);
  return process.run == run && position.record.type == GMON_SWITCH
             ? position.order
             : 0;
}

void
switch_join_run (struct store *store, const struct store *parent,
                 const char *first_path)
{
  uint64_t order = 0, none = 0;
  if (!store->position)
    return;
  if (parent && parent->position)
    {
      order = LOAD (parent->position->order);
      store->position->obeyed = store->obeyed = parent->obeyed;
    }
  else if (first_path)
    order = read_order (first_path, store->process->run);
  __atomic_compare_exchange_n (&store->position->order, &none, order, false,
                               __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}
