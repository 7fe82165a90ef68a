/* Telling descendants which run they belong to, by a variable in the
   environment, "the mark".  It is put there just before main, but a
   constructor may start a program earlier.  */

#ifndef LIBMCOUNT_LIFE_ENVIRONMENT_H
#define LIBMCOUNT_LIFE_ENVIRONMENT_H

/* Add the mark to libc's environment, unless main has been reached.  */
void run_mark_environment (void);

/* ENVIRONMENT; or, before main, a copy with the mark.  */
char *const *run_marked (char *const *environment);

#endif
