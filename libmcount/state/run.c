#include "libmcount/state/run.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"

#include <linux/limits.h>
#include <sys/utsname.h>

enum
{
  LONGEST_COMMAND = 2048
};

struct run run;

static int32_t
find_rank (void)
{
  static const char *const variables[]
      = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID" };
  for (size_t i = 0; i < COUNT_OF (variables); i++)
    {
      const char *value = environment_value (variables[i]);
      uint64_t rank = value && *value ? scan_number (&value, 10) : UINT64_MAX;
      if (rank <= INT32_MAX && !*value)
        return (int32_t)rank;
    }
  return -1;
}

/* The mark is "ID:FOLDER", with "!" for ":" once there was a complaint.  */
static bool
join_run (const char *mark)
{
  run.id = scan_number (&mark, 10);
  if (*mark != ':' && *mark != '!')
    return false;
  run.has_complained = *mark == '!';
  run.folder = keep_string (mark + 1);
  return true;
}

static void
begin_run (void)
{
  char folder[PATH_MAX + 1] = "";
  long size = SYSCALL (getcwd, folder, PATH_MAX);
  if (size <= 0 || folder[0] != '/')
    folder[0] = 0;
  else if (size > 2)
    memcpy (folder + size - 1, "/", 2);
  run.folder = keep_string (folder);
  run.id = clock_now (CLOCK_REALTIME) ^ (uint64_t)process_id () << 40;
  run.is_first = run.lacks_mark = true;
}

/* Daemons overwrite their arguments, and a forked child needs them again.  */
static void
keep_command (void)
{
  char buffer[LONGEST_COMMAND];
  struct text command = TEXT_IN (buffer);
  for (int i = 0; i < startup.argument_count && !command.overflowed; i++)
    {
      text_add_bytes (&command, startup.arguments[i],
                      strlen (startup.arguments[i]) + 1);
      run.word_count++;
    }
  run.command_size = command.length + 1;
  char *copy = keep_bytes (run.command_size);
  run.command = copy ? memcpy (copy, buffer, run.command_size) : NULL;
}

const char *
run_apply_setting (const struct setting *setting)
{
  const char *value = environment_value (setting->variable);
  return value ? setting_apply (setting, value, &run.settings) : NULL;
}

void
run_read_settings (void)
{
  settings_init (&run.settings);
  for (const struct setting *row = setting_table; row->variable; row++)
    run_apply_setting (row);
}

bool
run_init (void)
{
  const char *mark = environment_value (RUN_VARIABLE);
  if (!mark || !join_run (mark))
    begin_run ();
  run.rank = find_rank ();
  keep_command ();

  struct utsname system = { .nodename = "" };
  SYSCALL (uname, &system);
  run.host = keep_string (system.nodename);
  if (!run.folder || !run.command || !run.host)
    return false;
  run.program = base_name (run.command);
  return true;
}
