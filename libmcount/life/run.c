#include "libmcount/life/run.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/store/notes.h"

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

static const char *
apply (const struct setting *setting)
{
  const char *value = environment_value (setting->variable);
  return value ? setting_apply (setting, value, &run.settings) : NULL;
}

void
run_read_settings (void)
{
  settings_init (&run.settings);
  for (const struct setting *row = setting_table; row->variable; row++)
    apply (row);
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

void
run_report_settings (void)
{
  for (const struct setting *row = setting_table; row->variable; row++)
    {
      const char *fault = apply (row);
      const char *const *words = WORDS (
          row->variable, "=", environment_value (row->variable), " ", fault);
      if (fault)
        add_note (words);
      if (fault && run.is_first)
        say (words);
    }
}

static char *
make_mark (void)
{
  size_t size = sizeof RUN_VARIABLE + 24 + strlen (run.folder);
  char *buffer = keep_bytes (size);
  if (!buffer)
    return NULL;
  struct text mark = text_in (buffer, size);
  text_add (&mark, RUN_VARIABLE "=");
  text_add_number (&mark, run.id);
  text_add (&mark, run.has_complained ? "!" : ":");
  text_add (&mark, run.folder);
  return buffer;
}

static size_t
item_length (const char *list)
{
  size_t length = 0;
  while (list[length] && list[length] != ':')
    length++;
  return length;
}

/* Whether ITEM of LD_AUDIT is a relative path to this module, and ld.so can
   take the absolute one.  */
static bool
needs_folder (const char *item)
{
  size_t length = item_length (item), tail = strlen ("/" MODULE_NAME);
  return *item != '/' && length > tail
         && after_prefix (item + length - tail, "/" MODULE_NAME)
         && !run.folder[item_length (run.folder)]
         && strlen (run.folder) + length <= LONGEST_AUDITOR;
}

/* LD_AUDIT for a descendant in any folder, or NULL if LIST will do.  */
static char *
anchor_auditors (const char *list)
{
  const char *item = list;
  while (*item && !needs_folder (item))
    item += greater (item_length (item), 1);
  size_t size = sizeof "LD_AUDIT=" + strlen (run.folder) + strlen (list);
  char *buffer = *item ? keep_bytes (size) : NULL;
  if (!buffer)
    return NULL;
  struct text entry = text_in (buffer, size);
  text_add (&entry, "LD_AUDIT=");
  text_add_bytes (&entry, list, item - list);
  text_add (&entry, run.folder);
  text_add (&entry, item);
  return buffer;
}

char *const *
run_marked (char *const *environment)
{
  if (!run.lacks_mark || run.has_reached_main)
    return environment;
  size_t count = 0;
  while (environment && environment[count])
    count++;
  char **copy = keep_bytes ((count + 2) * sizeof *copy);
  char *mark = copy ? make_mark () : NULL, *auditors = NULL;
  if (!mark)
    return environment;

  char **next = copy;
  for (size_t i = 0; i < count; i++)
    {
      const char *list = value_if_named (environment[i], "LD_AUDIT");
      if (list && !auditors && (auditors = anchor_auditors (list)))
        continue;
      if (!value_if_named (environment[i], RUN_VARIABLE))
        *next++ = environment[i];
    }
  /* The last entry stays last: a program that changes its title takes it for
     the end of the space that begins with its arguments.  */
  char *last = next > copy ? *--next : NULL;
  *next++ = mark;
  if (auditors)
    *next++ = auditors;
  *next = last;
  return copy;
}

void
run_mark_environment (void)
{
  if (run.environment && !run.has_reached_main)
    *run.environment = (char **)run_marked (*run.environment);
}
