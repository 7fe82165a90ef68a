/* gprof-multi: report on profiles, or run a command and record one.  */

#include "config.h"
#include "gprof-multi/cli/command_line.h"
#include "gprof-multi/cli/commands.h"
#include "gprof-multi/cli/report.h"
#include "gprof-multi/support/output.h"

#include <signal.h>
#include <stdlib.h>

static bool
print_about (const struct options *options)
{
  struct output output;
  output_open (&output, NULL);
  if (options->help)
    options_print_help (output.stream, commands);
  else
    fputs (PACKAGE_STRING "\n", output.stream);
  return output_close (&output, true);
}

int
main (int argc, char **argv)
{
  /* What "run" starts inherits this process, so nothing in it may change
   * first.  */
  const struct command *command = argc > 1 ? command_named (argv[1]) : NULL;
  if (command)
    return command->main (argc - 1, argv + 1);

  /* A limit on the size of files is then a write error like any other.  */
  signal (SIGXFSZ, SIG_IGN);

  struct options options;
  int status = EXIT_SUCCESS;
  if (!options_parse (&options, argc, argv))
    {
      fputs ("Try 'gprof-multi --help' for more information.\n", stderr);
      status = EXIT_USAGE;
    }
  else if (options.help || options.version)
    status = print_about (&options) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
  else
    status = make_report (&options);
  options_free (&options);
  return status;
}
