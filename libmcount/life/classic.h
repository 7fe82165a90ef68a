/* Keeping a profile safe from glibc's own runtime.  A program that was linked
   with -pg and starts without this module truncates gmon.out as it exits.  */

#ifndef LIBMCOUNT_LIFE_CLASSIC_H
#define LIBMCOUNT_LIFE_CLASSIC_H

#include <stdbool.h>

/* The program FILE, which may be null, is about to get WORDS and ENVIRONMENT.
   If it is such a program, move a gmon.out of this run's aside.  Unless
   HAS_AUDITOR says that ENVIRONMENT names this module, do so too if one of the
   WORDS, or the start of a script among them, names such a program.  This may
   run in a vfork child.  */
void shield_from_classic (const char *file, char *const *words,
                          char *const *environment, bool has_auditor);

#endif
