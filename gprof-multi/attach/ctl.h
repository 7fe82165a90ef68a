/* "gprof-multi ctl": switch the recording of a live run.  */

#ifndef GPROF_MULTI_ATTACH_CTL_H
#define GPROF_MULTI_ATTACH_CTL_H

/* ARGV[0] is "ctl".  Return the exit status.  */
int ctl_main (int argc, char **argv);

#endif
