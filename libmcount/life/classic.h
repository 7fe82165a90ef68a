/* Keeping a profile safe from glibc's own runtime.  A program that was linked
   with -pg and starts without this module truncates gmon.out as it exits.  */

#ifndef LIBMCOUNT_LIFE_CLASSIC_H
#define LIBMCOUNT_LIFE_CLASSIC_H

/* The program FILE, which may be null, is about to get WORDS and an
   ENVIRONMENT that lacks this module.  If any of them, or the start of a
   script among them, names such a program, move a gmon.out of this run's
   aside.  This may run in a vfork child.  */
void shield_from_classic (const char *file, char *const *words,
                          char *const *environment);

#endif
