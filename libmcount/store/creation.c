#include "libmcount/store/creation.h"

#include "libmcount/base/clock.h"

#include CPU_HEADER (libmcount/base, machine.h)

static long
add_process_record (struct store *store, const struct run *the_run,
                    struct creation creation)
{
  struct gmon_process model
      = { .pid = creation.pid,
          .parent = creation.parent,
          .rank = the_run->rank,
          .clock = the_run->settings.clock,
          .hz = the_run->settings.hz,
          .sources = creation.sources,
          .machine = ARCH_MACHINE,
          .argument_count = the_run->word_count,
          .run = the_run->id,
          .start_ns = clock_now (CLOCK_REALTIME) - creation.age };
  if (!store_add_process (store, &model, the_run->host, the_run->command,
                          the_run->command_size))
    return -EFBIG;
  store->began -= creation.age;
  return 0;
}

long
create_profile (struct store *store, const struct run *the_run,
                struct creation creation, struct draft *draft,
                struct text *path)
{
  bool is_in_folder = wanted_path (the_run, creation.pid, path);
  long error
      = path->overflowed ? -ENAMETOOLONG : draft_create (draft, path->start);
  if (error)
    return error;
  draft->keeps_old = is_in_folder;
  error = store_open (store, draft->fd, the_run->settings.max_size,
                      creation.complain);
  if (!error)
    error = add_process_record (store, the_run, creation);
  if (!error)
    error = name_profile (the_run, creation.pid, draft, path);
  draft_close (draft);
  return error;
}
