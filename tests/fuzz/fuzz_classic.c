/* Classic profiles, symspecs and nm's text, through each of gprof's reports.
   The input is 3 bytes that choose options, the profile's length in 2, the
   profile, a line with a symspec, a symbol table, a zero byte, and the ELF
   file.  */

#include "gprof-multi/cli/command_line.h"
#include "gprof-multi/cli/prepare.h"
#include "gprof-multi/load/classic.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

enum
{
  CHOSEN = 3,
  /* A classic file for this much code takes too long to write.  */
  MUCH_CODE = 1 << 20
};

/* Each gets the symspec, or the table's path after -S and -R.  */
static const char *const with_argument[] = { "-p", "-P", "-q", "-Q",
                                             "-C", "-A", "-n", "-N",
                                             "-k", "-E", "-S", "-R" };
static char *const plain[] = { "-b",
                               "-z",
                               "-l",
                               "-c",
                               "-a",
                               "-T",
                               "-C",
                               "-A",
                               "-x",
                               "-r",
                               "-i",
                               "-q",
                               "-p",
                               "--format=json",
                               "--format=gmon",
                               "--format=callgrind" };

static int
file_of (const void *bytes, size_t size)
{
  int fd = memfd_create ("input", 0);
  ssize_t written = write (fd, bytes, size);
  assert (written == (ssize_t)size);
  return fd;
}

/* Whatever is summed can be read again.  */
static void
check_sum (const struct classic_data *data, bool wraps)
{
  char *bytes;
  size_t size;
  for (size_t i = 1; i < data->histograms.count; i++)
    if (data->histograms.items[i].range.rate
        != data->histograms.items->range.rate)
      return;
  for (size_t i = 0; i < data->arcs.count; i++)
    if (data->arcs.items[i].calls >> 40)
      return;
  FILE *out = open_memstream (&bytes, &size);
  bool is_saved = classic_save (data, out, "sum", wraps);
  fclose (out);
  struct classic_reader reader;
  assert (is_saved && classic_open (&reader, bytes, size, data->target));
  for (struct classic_item item; classic_next (&reader, &item);)
    continue;
  assert (!reader.error && reader.records[CLASSIC_ARC] >= data->arcs.count);
  free (bytes);
}

static bool
is_slow (const struct profile *profile, const struct options *options)
{
  const struct object_facts *facts
      = object_facts (profile->objects.items->file);
  bool is_large = facts->code_end - facts->code_start > MUCH_CODE
                  || profile->seconds * profile->quality.hz_asked > 1e7;
  for (size_t i = 0; i < profile->arcs.count; i++)
    is_large |= profile->arcs.items[i].calls >> 40;
  return is_large && options->format->write == write_gmon;
}

static void
try_report (const struct inputs *inputs, char **words, int count)
{
  struct options options;
  struct subject subject = { 0 };
  if (options_parse (&options, count, words)
      && subject_load (&subject, inputs, &options)
      && !is_slow (&subject.profile, &options))
    {
      FILE *out = fopen ("/dev/null", "w");
      options.format->write (out, &subject, &options.report);
      fclose (out);
      check_sum (subject.classic, options.gprof.compat);
    }
  subject_free (&subject);
  options_free (&options);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct cursor in = cursor_over (data, size);
  const uint8_t *chosen = cursor_bytes (&in, CHOSEN);
  struct cursor profile = cursor_part (&in, cursor_u16 (&in));
  const char *text = cursor_string (&in);
  if (in.failed || !cursor_left (&profile))
    return 0;

  /* Without slashes, the sources' paths stay in the fuzzer's own folder.  */
  size_t elf_size = cursor_left (&in);
  char *elf = xcalloc (elf_size, 1);
  for (size_t i = 0; i < elf_size; i++)
    elf[i] = (char)(in.at[i] == '/' ? '_' : in.at[i]);
  int elf_fd = file_of (elf, elf_size),
      text_fd = file_of (text, strlen (text));
  char *elf_path = xasprintf ("/proc/self/fd/%d", elf_fd);
  struct inputs inputs = { .executable = elf_path, .is_classic = true };
  *VECTOR_ADD (&inputs.profiles) = (struct input){
    .name = "input", .spool = file_of (profile.at, cursor_left (&profile))
  };

  const char *option = with_argument[chosen[0] % COUNT_OF (with_argument)];
  char *argument
      = strchr ("SR", option[1])
            ? xasprintf ("%s/proc/self/fd/%d", option, text_fd)
            : xasprintf ("%s %.*s", option, (int)strcspn (text, "\n"), text);
  char *words[] = { "", plain[chosen[1] % COUNT_OF (plain)],
                    plain[chosen[2] % COUNT_OF (plain)],
                    chosen[0] < 128 ? argument : "-L", "--compat" };
  try_report (&inputs, words, COUNT_OF (words));
  try_report (&inputs, words, COUNT_OF (words) - 1);

  inputs_free (&inputs);
  close (elf_fd);
  close (text_fd);
  free (argument);
  free (elf_path);
  free (elf);
  return 0;
}
