/* The commands, such as "gprof-multi run".  Without one, the program reports.
 */

#ifndef GPROF_MULTI_CLI_COMMANDS_H
#define GPROF_MULTI_CLI_COMMANDS_H

#include "gprof-multi/cli/command_line.h"

/* It ends with a row that has no word.  */
extern const struct command commands[];

/* The command that WORD names as the first argument, or NULL.  */
const struct command *command_named (const char *word);

#endif
