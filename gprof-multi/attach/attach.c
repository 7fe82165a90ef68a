#include "gprof-multi/attach/attach.h"

#include "gprof-multi/attach/interrupts.h"
#include "gprof-multi/attach/recorder.h"
#include "gprof-multi/attach/setting_options.h"
#include "gprof-multi/support/duration.h"
#include "gprof-multi/support/memory.h"
#include "gprof-multi/support/output.h"
#include "gprof-multi/support/quote.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRY_HELP "; try 'gprof-multi attach --help'"

enum
{
  FOR_OPTION = 256,
  CHILDREN_OPTION
};

struct request
{
  struct settings settings;
  int64_t ns;
  bool children;
  bool help;
  int pid;
};

static bool
applies (const struct setting *setting)
{
  static const char *const options[]
      = { "out",    "out-prefix", "hz",       "clock",
          "paused", "max-size",   "timeline", "kernel" };
  for (size_t i = 0; i < COUNT_OF (options); i++)
    if (!strcmp (setting->option, options[i]))
      return true;
  return false;
}

static bool
print_help (void)
{
  struct output output;
  output_open (&output, NULL);
  fputs ("Usage: gprof-multi attach [OPTION]... PID\n"
         "Record a running process until Ctrl-C or its end, without stopping "
         "it.\n"
         "Calls are not counted.  The variables in brackets are read too.\n\n"
         "      --for=TIME\n          stop after " DURATION_EXAMPLES "\n"
         "      --children\n          record its descendants too, present and "
         "future\n",
         output.stream);
  for (const struct setting *row = setting_table; row->variable; row++)
    if (applies (row))
      print_setting_help (output.stream, row);
  fputs ("  -h, --help\n          print this text\n\n"
         "Read the profile with 'gprof-multi .', or name its folder.\n",
         output.stream);
  return output_close (&output, true);
}

static bool
take_setting (struct settings *settings, const struct setting *row,
              const char *value)
{
  /* Two settings name the output, and an option overrides both.  */
  if (!strncmp (row->option, "out", strlen ("out")))
    settings->out[0] = settings->out_prefix[0] = 0;
  const char *fault = setting_apply (row, value, settings);
  if (fault)
    return fail ("--%s=%s %s", row->option, value, fault);
  if (applies (row))
    return true;
  return fail (
      "attach: --%s works only from inside the program; start that "
      "with 'gprof-multi run'%s",
      row->option,
      settings->python ? ", or start Python 3.12 or later with -X perf" : "");
}

static bool
take_option (struct request *request, int option)
{
  const struct setting *row = setting_for_option (option);
  if (row)
    return take_setting (&request->settings, row, optarg ? optarg : "1");
  request->children |= option == CHILDREN_OPTION;
  request->help |= option == 'h';
  return option != FOR_OPTION
         || read_time_limit ("attach", optarg, &request->ns);
}

static bool
read_options (struct request *request, int argc, char **argv)
{
  static const struct option own[]
      = { { "for", required_argument, NULL, FOR_OPTION },
          { "children", no_argument, NULL, CHILDREN_OPTION },
          { "help", no_argument, NULL, 'h' },
          { 0 } };
  struct option *options = options_with_settings (own);
  bool ok = true;
  for (int option;
       ok && (option = getopt_long (argc, argv, ":ho:", options, NULL)) != -1;)
    ok = option == ':'
             ? fail ("attach: %s needs a value" TRY_HELP, argv[optind - 1])
         : option == '?'
             ? fail ("attach: %s is an unknown or ambiguous option" TRY_HELP,
                     argv[optind - 1])
             : take_option (request, option);
  free (options);
  return ok;
}

static bool
read_pid (struct request *request, char **words)
{
  if (!words[0])
    return fail ("attach: no process is given" TRY_HELP);
  char *end;
  long pid = strtol (words[0], &end, 10);
  /* pidof and pgrep give lists, which a shell may leave in one word.  */
  if (words[1] || (pid > 0 && end[0] && strchr (" ,\n", end[0]) && end[1]))
    return fail ("attach: give one process; --children adds its descendants");
  if (pid <= 0 || pid > INT_MAX || end[strspn (end, " \r\n")])
    return fail ("attach: %s is not a process id; 'pidof NAME' finds one",
                 words[0]);
  request->pid = (int)pid;
  return true;
}

static void
read_variables (struct settings *settings)
{
  settings_init (settings);
  for (const struct setting *row = setting_table; row->variable; row++)
    {
      const char *value = applies (row) ? getenv (row->variable) : NULL;
      const char *fault = value ? setting_apply (row, value, settings) : NULL;
      if (fault)
        warning ("%s=%s %s", row->variable, value, fault);
    }
}

static void
say_how_to_read (const char *path, bool has_children)
{
  char *operand = xstrdup (path);
  char *quoted = shell_quote (has_children ? dirname (operand) : operand);
  fprintf (stderr, "Read the profile with: gprof-multi %s\n", quoted);
  free (quoted);
  free (operand);
}

static bool
record (const struct request *request)
{
  int interrupts = watch_interrupts ();
  struct recorder *recorder
      = interrupts < 0 ? NULL
                       : recorder_attach (&request->settings, request->pid,
                                          request->children);
  if (!recorder)
    return false;
  bool is_watched = isatty (STDERR_FILENO);
  if (is_watched)
    fprintf (stderr, "Recording process %d; Ctrl-C ends it.\n", request->pid);
  if (!recorder_run (recorder, request->ns, interrupts) && is_watched)
    fprintf (stderr, "The process has ended.\n");
  if (is_watched && recorder_path (recorder))
    say_how_to_read (recorder_path (recorder), request->children);
  recorder_stop (recorder, false);
  return true;
}

int
attach_main (int argc, char **argv)
{
  struct request request = { .ns = FOR_EVER };
  read_variables (&request.settings);
  if (!read_options (&request, argc, argv)
      || (!request.help && !read_pid (&request, argv + optind)))
    return EXIT_USAGE;
  return (request.help ? print_help () : record (&request)) ? EXIT_SUCCESS
                                                            : EXIT_FAILURE;
}
