/* Extended profiles: reading, merging, narrowing, every format, packs and -s.
   The input is a file.  */

#include "gprof-multi/cli/command_line.h"
#include "gprof-multi/cli/prepare.h"
#include "gprof-multi/load/sum.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Without slashes, the objects' paths stay in the fuzzer's own folder.
   Symbols come from the images in the input.  */
static struct inputs
inputs_of (const uint8_t *data, size_t size)
{
  struct inputs inputs = { 0 };
  int fd = memfd_create ("input", 0);
  FILE *out = fdopen (dup (fd), "w");
  for (size_t i = 0; i < size; i++)
    putc (data[i] == '/' ? '_' : data[i], out);
  fclose (out);
  *VECTOR_ADD (&inputs.profiles)
      = (struct input){ .name = "input", .spool = fd };
  return inputs;
}

static void
check_figures (const struct profile *profile)
{
  double most = profile->run_seconds * 1.000001;
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      assert (function->self_seconds <= function->total_seconds);
      assert (function->total_seconds <= most);
    }
  for (size_t i = 0; i < profile->arcs.count; i++)
    assert (profile->arcs.items[i].seconds <= most);
}

/* Load the file NAME, which was made from PROFILE's inputs, and delete it.  */
static void
reload (struct subject *again, char *name, const struct profile *profile,
        struct options *options)
{
  struct inputs inputs = { 0 };
  bool ok = inputs_sort (&inputs, &name, 1)
            && subject_load (again, &inputs, options);
  assert (ok
          && (profile->window.is_set
              || again->profile.seconds == profile->seconds));
  unlink (name);
  inputs_free (&inputs);
}

static void
check_sum (const struct profile *profile, const struct inputs *inputs,
           struct options *options)
{
  char *name = xasprintf ("gmon.sum.%d", getpid ());
  struct subject again = { 0 };
  bool ok = sum_extended (inputs, name);
  assert (ok);
  reload (&again, name, profile, options);
  assert (again.profile.functions.count == profile->functions.count);
  assert (again.profile.arcs.count == profile->arcs.count);
  subject_free (&again);
  free (name);
}

static void
check_pack (const struct subject *subject, struct options *options)
{
  char *name = xasprintf ("gmon.pack.%d", getpid ());
  struct subject again = { 0 };
  FILE *out = fopen (name, "w");
  bool ok = write_pack (out, subject, &options->report);
  fclose (out);
  assert (ok);
  reload (&again, name, &subject->profile, options);
  subject_free (&again);
  free (name);
}

static void
try_report (const struct inputs *inputs, const struct format *format,
            char *option)
{
  struct options options;
  char *name = xstrdup (format->name);
  struct subject subject = { 0 };
  if (options_parse (&options, 4,
                     (char *[]){ "", option, "--format", name, NULL })
      && subject_load (&subject, inputs, &options))
    {
      FILE *out = fopen ("/dev/null", "w");
      check_figures (&subject.profile);
      if (format->write == write_pack)
        check_pack (&subject, &options);
      else
        format->write (out, &subject, &options.report);
      fclose (out);
      if (format == formats)
        check_sum (&subject.profile, inputs, &options);
    }
  subject_free (&subject);
  options_free (&options);
  free (name);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static char *const choices[]
      = { "--threads",  "--object=*p*", "--thread=*r*",   "--no-demangle",
          "-lzc",       "-Nmain",       "-kmain/",        "-arC",
          "--summary",  "--processes",  "--show-inlines", "--last=100ms",
          "--until=1s", "--short-names" };
  struct inputs inputs = inputs_of (data, size);
  /* The last byte is padding in most files, so it is free to choose.  */
  char *option = choices[size ? data[size - 1] % COUNT_OF (choices) : 0];
  for (const struct format *format = formats; format->name; format++)
    try_report (&inputs, format, option);
  inputs_free (&inputs);
  return 0;
}
