/* The commands, such as "gprof-multi run".  Without one, the program reports.
 */

#ifndef GPROF_MULTI_CLI_COMMANDS_H
#define GPROF_MULTI_CLI_COMMANDS_H

struct command
{
  const char *word;
  const char *arguments;
  const char *help;
  /* ARGV[0] is the word.  Return the exit status.  */
  int (*main) (int argc, char **argv);
};

/* It ends with a row that has no word.  */
extern const struct command commands[];

/* The command that WORD names as the first argument, or NULL.  */
const struct command *command_named (const char *word);

#endif
