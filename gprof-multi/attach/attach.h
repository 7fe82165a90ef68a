/* "gprof-multi attach": record a process that is already running.  */

#ifndef GPROF_MULTI_ATTACH_ATTACH_H
#define GPROF_MULTI_ATTACH_ATTACH_H

/* ARGV[0] is "attach".  Return the exit status.  */
int attach_main (int argc, char **argv);

#endif
