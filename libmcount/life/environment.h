/* Telling descendants which run they belong to, by a variable in the
   environment, "the mark".  It is put there just before main, but a
   constructor may start a program earlier.  */

#ifndef LIBMCOUNT_LIFE_ENVIRONMENT_H
#define LIBMCOUNT_LIFE_ENVIRONMENT_H

#include <stdbool.h>

/* Add the mark to libc's environment, unless main has been reached.  */
void run_mark_environment (void);

/* ENVIRONMENT; or, before main, a copy with the mark.  */
char *const *run_marked (char *const *environment);

/* Linux takes a null environment for an empty one.  */
char *const *environment_or_empty (char *const *environment);

/* FILE, which may be null, is about to be executed with WORDS and with
   ENVIRONMENT, or libc's if that is null.  See to it that no profile is lost
   silently.  This may run in a vfork child.  */
void run_expect_program (const char *file, char *const *words,
                         char *const *environment);

/* LD_AUDIT and GLIBC_TUNABLES are lists with colons.  These two look at the
   first item of such a list.  */
const char *next_item (const char *list);
bool item_is_module (const char *item);

/* Whether any item of LIST, which may be null, is this module.  */
bool names_module (const char *list);

#endif
