/* "gprof-multi top": the busiest functions of the last second, live.  */

#ifndef GPROF_MULTI_CLI_TOP_H
#define GPROF_MULTI_CLI_TOP_H

/* ARGV[0] is "top".  Return the exit status.  */
int top_main (int argc, char **argv);

#endif
