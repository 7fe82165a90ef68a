#include "gprof-multi/load/sum.h"

#include "gprof-multi/load/section.h"
#include "gprof-multi/support/output.h"

#include <errno.h>
#include <string.h>

static bool
append (struct section *section, void *writer)
{
  section_write (section, writer);
  return true;
}

bool
sum_extended (const struct inputs *inputs, const char *path)
{
  struct output output;
  if (!output_open (&output, path))
    return false;
  struct gmon_writer writer = gmon_writer_start (output.stream);
  bool ok = true;
  for (size_t i = 0; ok && i < inputs->profiles.count; i++)
    ok = sections_read (&inputs->profiles.items[i], true, append, &writer);
  if (ok && !gmon_writer_finish (&writer) && !ferror (output.stream))
    ok = fail ("cannot write %s: %s", path, strerror (errno));
  return output_close (&output, ok);
}
