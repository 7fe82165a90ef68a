#include "gprof-multi/run/run.h"

#include "gmon/settings.h"
#include "gprof-multi/attach/setting_options.h"
#include "gprof-multi/object/cache.h"
#include "gprof-multi/run/executable.h"
#include "gprof-multi/run/module.h"
#include "gprof-multi/run/obstacle.h"
#include "gprof-multi/run/static_tls.h"
#include "gprof-multi/run/summary.h"
#include "gprof-multi/support/memory.h"
#include "libmcount/objects/kept_builds.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define TRY_HELP "; try 'gprof-multi run --help'"

enum
{
  /* As in a shell.  */
  EXIT_CANNOT_RUN = 126,
  EXIT_NOT_FOUND = 127,

  REPORT_OPTION = 256
};

enum request
{
  REQUEST_RUN,
  REQUEST_RUN_AND_REPORT,
  REQUEST_HELP,
  REQUEST_WRONG
};

static int
print_help (void)
{
  puts ("Usage: gprof-multi run [OPTION]... [--] COMMAND [ARGUMENT]...\n"
        "Run COMMAND and record a profile of it and of its descendants.\n"
        "Each option sets the variable in brackets.\n");
  for (const struct setting *row = setting_table; row->variable; row++)
    print_setting_help (stdout, row);
  puts ("      --report\n          wait for COMMAND, then print a summary on "
        "standard error\n"
        "  -h, --help\n          print this text\n\n"
        "The exit status is COMMAND's; 126 if it cannot be run, 127 if it is\n"
        "not found.  Read the profile with 'gprof-multi .', or name its "
        "folder.");
  if (fflush (stdout) == 0)
    return EXIT_SUCCESS;
  fail ("standard output: %s", strerror (errno));
  return EXIT_FAILURE;
}

static bool
export_setting (const struct setting *setting, const char *value)
{
  struct settings scratch;
  settings_init (&scratch);
  const char *fault = setting_apply (setting, value, &scratch);
  if (fault)
    return fail ("--%s=%s %s", setting->option, value, fault);

  /* Two variables name the output, and an option overrides both.  */
  if (scratch.out[0] || scratch.out_prefix[0])
    {
      unsetenv ("GMON_OUT");
      unsetenv ("GMON_OUT_PREFIX");
    }
  setenv (setting->variable, value, true);
  return true;
}

static bool
take_option (int option, const char *word)
{
  const struct setting *setting = setting_for_option (option);
  if (setting)
    return export_setting (setting, optarg ? optarg : "1");
  if (option == ':')
    return fail ("run: %s needs a value" TRY_HELP, word);
  return fail ("run: %s is an unknown or ambiguous option" TRY_HELP, word);
}

/* Put the options into the environment, and leave optind at the command.  */
static enum request
read_options (int argc, char **argv, const struct option *options)
{
  enum request request = REQUEST_RUN;
  for (;;)
    {
      const char *word = argv[optind];
      int option = getopt_long (argc, argv, "+:ho:", options, NULL);
      if (option == -1)
        break;
      if (option == 'h')
        return REQUEST_HELP;
      if (option == REPORT_OPTION)
        request = REQUEST_RUN_AND_REPORT;
      else if (!take_option (option, word))
        return REQUEST_WRONG;
    }
  if (optind < argc)
    return request;
  fail ("run: no command is given" TRY_HELP);
  return REQUEST_WRONG;
}

static int
explain_failed_exec (const char *name, int error)
{
  char *path = executable_find (name);
  if (error == ENOENT && path)
    fail ("%s: its interpreter is missing", path);
  else if (error == ENOENT && !strchr (name, '/'))
    fail ("%s: command not found%s", name,
          access (name, X_OK) == 0 ? "; put ./ before its name" : "");
  else
    fail ("%s: %s", name, strerror (error));
  free (path);
  return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static int
execute (char **command)
{
  execvp (command[0], command);
  return explain_failed_exec (command[0], errno);
}

/* Only the module meets all of a run's builds, so it does the keeping.  */
static void
ask_to_keep_builds (void)
{
  char *folder = cache_folder ();
  unsetenv (KEEP_VARIABLE);
  if (!folder)
    return;
  char *value = xasprintf ("%" PRIu64 ":%s", cache_file_limit (), folder);
  setenv (KEEP_VARIABLE, value, true);
  cache_trim ();
  char *added_bytes = xasprintf ("%s" ADDED_BYTES_SUFFIX, folder);
  unlink (added_bytes);
  free (added_bytes);
  free (value);
  free (folder);
}

static int
execute_with_module (char **command)
{
  unsetenv (RUN_VARIABLE);
  ask_to_keep_builds ();
  /* GLIBC_TUNABLES must not come last, since ld.so moves it, and a program
     that changes its title clears all up to the end of the last variable.  */
  static_tls_make_room ();
  if (!module_add_to_auditors ())
    return EXIT_FAILURE;
  obstacle_explain (command[0]);
  return execute (command);
}

/* The module or the outside recorder says what is wrong with any of them.  */
static void
read_settings (struct settings *settings)
{
  settings_init (settings);
  for (const struct setting *row = setting_table; row->variable; row++)
    {
      const char *value = getenv (row->variable);
      if (value)
        setting_apply (row, value, settings);
    }
}

static int
launch (char **command, bool wants_report)
{
  struct settings settings;
  read_settings (&settings);
  bool is_outside = settings.source == SOURCE_OUTSIDE;
  if (!wants_report && !is_outside)
    return execute_with_module (command);

  struct timespec start;
  clock_gettime (CLOCK_REALTIME, &start);
  struct recorder *recorder
      = is_outside ? recorder_await (&settings, command) : NULL;
  if (is_outside && !recorder)
    return EXIT_FAILURE;
  pid_t child = 0;
  int status = run_in_child (is_outside ? execute : execute_with_module,
                             command, recorder, &child);
  if (status < 0)
    return EXIT_FAILURE;
  if (wants_report)
    print_summary (&settings,
                   start.tv_sec * UINT64_C (1000000000) + start.tv_nsec,
                   child);
  end_like (status);
}

int
run_main (int argc, char **argv)
{
  static const struct option own[]
      = { { .name = "help", .val = 'h' },
          { .name = "report", .val = REPORT_OPTION },
          { 0 } };
  struct option *options = options_with_settings (own);
  enum request request = read_options (argc, argv, options);
  free (options);
  if (request == REQUEST_RUN || request == REQUEST_RUN_AND_REPORT)
    return launch (argv + optind, request == REQUEST_RUN_AND_REPORT);
  return request == REQUEST_HELP ? print_help () : EXIT_USAGE;
}
