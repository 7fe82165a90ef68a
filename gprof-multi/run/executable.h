/* What the kernel and ld.so will make of a file, judged by its headers.
   Nothing here prints: a file that cannot be read is of no known kind.  */

#ifndef GPROF_MULTI_RUN_EXECUTABLE_H
#define GPROF_MULTI_RUN_EXECUTABLE_H

#include <stdbool.h>

enum executable_kind
{
  EXECUTABLE_UNKNOWN,
  EXECUTABLE_SCRIPT,
  EXECUTABLE_OTHER_CLASS, /* Than this program's.  */
  EXECUTABLE_OTHER_CPU,
  EXECUTABLE_STATIC,
  EXECUTABLE_DYNAMIC /* Libraries and ld.so itself too.  */
};

struct executable
{
  enum executable_kind kind;
  char interpreter[1024]; /* From "#!" or PT_INTERP, or empty.  */
  bool is_go;
};

void executable_inspect (const char *path, struct executable *executable);

/* The file that execvp runs for NAME, as a new string, or NULL.  */
char *executable_find (const char *name);

/* This program's path without symbolic links, as a new string, or NULL.  */
char *executable_self (void);

#endif
