/* Parsing the command line, and --help.  */

#ifndef GPROF_MULTI_CLI_COMMAND_LINE_H
#define GPROF_MULTI_CLI_COMMAND_LINE_H

#include "gprof-multi/cli/options.h"

/* False after a message about wrong usage.  Free OPTIONS either way.  */
bool options_parse (struct options *options, int argc, char **argv);

/* A first argument such as "run", which takes the place of a report.  */
struct command
{
  const char *word;
  const char *arguments;
  const char *help;
  /* ARGV[0] is the word.  Return the exit status.  */
  int (*main) (int argc, char **argv);
};

/* COMMANDS ends with a row that has no word.  */
void options_print_help (FILE *out, const struct command *commands);

#endif
