/* Asking another program, such as objdump.  */

#ifndef GPROF_MULTI_COMMAND_H
#define GPROF_MULTI_COMMAND_H

/* What the program ARGV[0], found on PATH, prints when it is run without a
   shell.  Its errors are dropped.  NULL if it fails; errno is then ENOENT if
   there is no such program.  */
char *command_output (const char *const argv[]);

#endif
