#include "gprof-multi/attach/classic.h"

#include "gprof-multi/load/process_head.h"
#include "gprof-multi/support/message.h"
#include "libmcount/store/classic_runtime.h"
#include "libmcount/store/draft.h"

#include <stdlib.h>

static bool
writes_classic (struct binary *binary)
{
  if (!binary->is_searched && binary->file)
    binary->writes_classic = runs_classic_runtime (binary->file->bytes,
                                                   binary->file->size, false);
  binary->is_searched = true;
  return binary->writes_classic;
}

int
spare_from_classic (int pid, struct binary *executable, uint64_t run)
{
  char *path = xasprintf ("/proc/%d/cwd/gmon.out", pid);
  struct process_head head = { 0 };
  bool is_moved = process_head_read (path, &head) && head.process.run == run
                  && writes_classic (executable)
                  && !move_aside (path, head.process.pid);
  if (is_moved)
    warning ("%s is linked with -pg and writes a gmon.out of its own when it "
             "exits, so this profile is gmon.out.%d unless the recording ends "
             "first",
             executable->path, (int)head.process.pid);
  free (head.command);
  free (path);
  return is_moved ? (int)head.process.pid : 0;
}
