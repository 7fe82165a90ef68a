/* The input is lines of VARIABLE=VALUE.  Whatever they say, the settings must
   stay within the bounds on which the runtime relies.  */

#include "gmon/settings.h"

#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void
check (const struct settings *settings)
{
  assert (memchr (settings->out, 0, sizeof settings->out));
  assert (memchr (settings->out_prefix, 0, sizeof settings->out_prefix));
  assert (memchr (settings->libcalls, 0, sizeof settings->libcalls));
  assert (settings->hz <= MAX_HZ);
  assert (settings->signal >= 0 && settings->signal < NSIG);
  assert (settings->signal != SIGKILL && settings->signal != SIGURG);
  assert (settings->max_size >= 1 << 16);
  assert (settings->max_size <= UINT64_C (32) << 30);
}

static void
apply (const char *variable, const char *value, struct settings *settings)
{
  /* In a block of its own, a read past the value is one that ASan sees.  */
  char *alone = strdup (value);
  for (const struct setting *row = setting_table; row->variable; row++)
    if (strcmp (row->variable, variable) == 0)
      setting_apply (row, alone, settings);
  free (alone);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct settings settings;
  memset (&settings, 0xff, sizeof settings);
  settings_init (&settings);
  char *text = strndup ((const char *)data, size), *rest = text;
  for (char *line; (line = strsep (&rest, "\n"));)
    {
      const char *variable = strsep (&line, "=");
      apply (variable, line ? line : "", &settings);
      check (&settings);
    }
  free (text);
  return 0;
}
