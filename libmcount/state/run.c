#include "libmcount/state/run.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"
#include "libmcount/state/gate.h"
#include "libmcount/state/job.h"

#include <linux/limits.h>
#include <sys/utsname.h>

enum
{
  LONGEST_COMMAND = 2048
};

struct run run;

/* See run.h for the form of MARK.  */
static bool
join_run (const char *mark)
{
  uint64_t id = scan_number (&mark, 10);
  bool has_complained = *mark == '!';
  if (*mark++ != ':' && !has_complained)
    return false;
  const char *forbidden = mark;
  while (*mark >= 'a')
    mark++;
  if (mark != forbidden + GATE_LETTERS || *mark++ != ':')
    return false;
  uint64_t length = scan_number (&mark, 10);
  char *folder = NULL;
  if (*mark++ != ':' || length > strlen (mark))
    return false;
  /* Even the request for memory must pass the gate.  */
  gate_init (forbidden);
  if ((folder = keep_string (mark)))
    folder[length] = 0;
  run.id = id;
  run.has_complained = has_complained;
  run.folder = folder;
  run.first_profile = keep_string (mark + length);
  return true;
}

static void
begin_run (uint64_t job_id)
{
  char folder[PATH_MAX + 1] = "";
  long size = SYSCALL (getcwd, folder, PATH_MAX);
  if (size <= 0 || folder[0] != '/')
    folder[0] = 0;
  else if (size > 2)
    memcpy (folder + size - 1, "/", 2);
  run.folder = keep_string (folder);
  run.id = job_id ? job_id
                  : clock_now (CLOCK_REALTIME) ^ (uint64_t)process_id () << 40;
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
  run.title = startup.arguments[0];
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
  const char *mark = environment_value (RUN_VARIABLE);
  run.is_first = run.lacks_mark = !mark || !join_run (mark);
  if (run.is_first)
    gate_init (NULL);
  settings_init (&run.settings);
  for (const struct setting *row = setting_table; row->variable; row++)
    run_apply_setting (row);
}

bool
run_init (void)
{
  keep_command ();
  if (!run.command)
    return false;
  run.program = base_name (run.command);
  struct job job = find_job (run.program);
  run.rank = job.rank;
  if (run.is_first)
    begin_run (job.id);

  struct utsname system = { .nodename = "" };
  SYSCALL (uname, &system);
  run.host = keep_string (system.nodename);
  return run.folder && run.host;
}
