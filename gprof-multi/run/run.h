/* "gprof-multi run": start a command under the audit module.  */

#ifndef GPROF_MULTI_RUN_H
#define GPROF_MULTI_RUN_H

/* ARGV[0] is "run".  The command replaces this process, so that signals, the
   terminal and the exit status are its own; with --report or
   --source=outside it is a child, and this process ends as it did.  If it is
   not started, return the status to exit with.  */
int run_main (int argc, char **argv);

#endif
