/* Parsing the command line, and --help.  */

#ifndef GPROF_MULTI_CLI_COMMAND_LINE_H
#define GPROF_MULTI_CLI_COMMAND_LINE_H

#include "gprof-multi/cli/options.h"

/* False after a message about wrong usage.  Free OPTIONS either way.  */
bool options_parse (struct options *options, int argc, char **argv);
void options_print_help (FILE *out);

#endif
