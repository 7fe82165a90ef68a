/* The input is a perf map, and then a jitdump, read piece by piece.  */

#include "libmcount/runtimes/jit_log.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_entries (const struct jit_log *log)
{
  size_t count = log->entries.size / sizeof (struct jit_entry);
  for (uint32_t number = 1; number <= MIN (count, 256); number++)
    {
      const struct jit_entry *entry = jit_log_entry (log, number);
      if (jit_log_find (log, entry->start, number + 1) != number
          || jit_log_find (log, entry->start + entry->size - 1, UINT32_MAX)
                 < number
          || entry->name >= log->names.size
          || strlen (jit_log_name (log, number)) > MAX_JIT_NAME)
        abort ();
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  for (int is_dump = 0; is_dump < 2; is_dump++)
    {
      struct jit_log *log = calloc (1, sizeof *log);
      for (uint64_t offset = 0, done = 1; done && offset < size;
           offset += done)
        done = (is_dump ? jit_log_read_dump : jit_log_read_map) (
            log,
            cursor_over (data + offset, MIN (size - offset, JIT_PIECE_SIZE)),
            offset, (struct period){ 0, INT64_MAX / 2 });
      check_entries (log);
      jit_log_free (log);
      free (log);
    }
  return 0;
}
