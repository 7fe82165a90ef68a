#include "libmcount/store/kernel_names.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"
#include "libmcount/store/names.h"
#include "libmcount/store/samples.h"

#include <fcntl.h>
#include <linux/perf_event.h>

struct kernel_symbol
{
  uint64_t address;
  uint32_t name; /* An offset in the text.  */
};

enum
{
  /* Only the pages that are filled take memory.  */
  MOST_SYMBOLS = 1 << 20,
  MOST_TEXT = 32 << 20,
  READ_SIZE = 64 << 10,
  /* The file gives no sizes.  Further than this from a symbol lies code that
     was loaded later.  */
  LARGEST_FUNCTION = 128 << 10
};

/* LINE is like "ffffffff81000000 T name\t[module]\n".  If it names code, add
   it, with the name at *USED in the text, which does not lie beyond LINE.  */
static void
add_line (struct kernel_names *names, const char *line, size_t *used)
{
  uint64_t address = scan_number (&line, 16);
  if (!address || line[0] != ' ' || names->count == MOST_SYMBOLS)
    return;
  char type = (char)(line[1] | ('a' - 'A'));
  if ((type != 't' && type != 'w') || line[2] != ' ')
    return;
  names->symbols[names->count++] = (struct kernel_symbol){ address, *used };
  for (line += 3; *line != '\t' && *line != '\n'; line++)
    names->text[(*used)++] = *line;
  names->text[(*used)++] = 0;
}

/* The unused end of the text serves as the buffer.  */
static void
read_lines (struct kernel_names *names, int fd)
{
  char *text = names->text;
  size_t used = 0, end = 0;
  long size;
  while (end + READ_SIZE <= MOST_TEXT
         && (size = SYSCALL (read, fd, text + end, READ_SIZE)) > 0)
    {
      size_t line = used;
      end += size;
      for (size_t at = line; at < end; at++)
        if (text[at] == '\n')
          {
            add_line (names, text + line, &used);
            line = at + 1;
          }
      size_t rest = end - line;
      for (end = used; end < used + rest; end++)
        text[end] = text[line++];
    }
  names->text_size = used;
}

/* Shell's sort is quick here, since all but the modules come in order.  */
static void
sort_symbols (struct kernel_symbol *symbols, size_t count)
{
  for (size_t gap = count; gap > 1;)
    {
      gap = gap / 3 + 1;
      for (size_t i = gap; i < count; i++)
        {
          struct kernel_symbol symbol = symbols[i];
          size_t at = i;
          for (; at >= gap && symbols[at - gap].address > symbol.address;
               at -= gap)
            symbols[at] = symbols[at - gap];
          symbols[at] = symbol;
        }
    }
}

/* Unmap the SIZE bytes at START, but for the pages of the first KEPT.  */
static void
trim (void *start, size_t size, size_t kept)
{
  kept = round_up (kept, startup.page_size);
  if (start && kept < size)
    SYSCALL (munmap, (char *)start + kept, size - kept);
}

bool
kernel_names_load (struct kernel_names *names)
{
  long fd = SYSCALL (openat, AT_FDCWD, "/proc/kallsyms", O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  names->symbols = pages_map (MOST_SYMBOLS * sizeof *names->symbols);
  names->text = pages_map (MOST_TEXT);
  if (names->symbols && names->text)
    read_lines (names, (int)fd);
  SYSCALL (close, fd);
  /* The rest would count against the program's limits on memory.  */
  trim (names->symbols, MOST_SYMBOLS * sizeof *names->symbols,
        names->count * sizeof *names->symbols);
  trim (names->text, MOST_TEXT, names->text_size);
  if (!names->symbols || !names->count)
    {
      kernel_names_free (names);
      return false;
    }
  sort_symbols (names->symbols, names->count);
  return true;
}

void
kernel_names_free (struct kernel_names *names)
{
  trim (names->symbols, names->count * sizeof *names->symbols, 0);
  trim (names->text, names->text_size, 0);
  *names = (struct kernel_names){ 0 };
}

static const char *
name_at (const struct kernel_names *names, uint64_t address)
{
  size_t low = 0, high = names->count;
  while (low < high)
    {
      size_t middle = low + (high - low) / 2;
      if (names->symbols[middle].address <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low && address - names->symbols[low - 1].address < LARGEST_FUNCTION
             ? names->text + names->symbols[low - 1].name
             : "<unknown>";
}

gmon_ref
add_kernel_frames (const struct kernel_names *names, struct writer *writer,
                   size_t level, gmon_ref caller, const uint64_t *callchain,
                   size_t count)
{
  size_t first = count && callchain[0] == PERF_CONTEXT_KERNEL, end = first;
  while (end < count && callchain[end] < PERF_CONTEXT_MAX)
    end++;
  while (end-- > first)
    {
      /* A return address may lie just beyond its function.  */
      struct code_name name
          = { .name = name_at (names, callchain[end] - (end > first)) };
      struct gmon_frame frame
          = intern_name (writer->store, NAMED_KERNEL, &name);
      frame.caller = caller;
      caller = frame.address
                   ? intern_frame (writer, level++, frame, &(bool){ false })
                   : 0;
      if (!caller)
        break;
    }
  return caller;
}

bool
is_page_fault (const struct kernel_names *names, const uint64_t *callchain,
               size_t count)
{
  /* The kernel's entry for a fault, on x86-64 (today and before 5.8) and on
     aarch64.  */
  static const char *const entries[]
      = { "asm_exc_page_fault", "page_fault", "el0_da", "el0_ia" };
  for (size_t i = count > 4 ? count - 4 : 0; i < count; i++)
    for (size_t entry = 0; entry < COUNT_OF (entries); entry++)
      if (same_string (name_at (names, callchain[i]), entries[entry]))
        return true;
  return false;
}
