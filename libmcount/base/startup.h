/* What the kernel handed to the process.  */

#ifndef LIBMCOUNT_STARTUP_H
#define LIBMCOUNT_STARTUP_H

#include <stddef.h>
#include <stdint.h>

struct startup
{
  int argument_count;
  char **arguments;
  char **environment;
  const uintptr_t *auxiliary;
  size_t page_size;
};

extern struct startup startup;

void startup_init (int argument_count, char **arguments, char **environment);

/* An entry of the auxiliary vector, or 0.  */
uintptr_t auxiliary_value (uintptr_t type);

/* The value of a variable, or NULL.  The program may overwrite its initial
   environment, so this is for the time before it runs.  */
const char *environment_value (const char *name);

/* The same in ENVIRONMENT, which may be null.  */
const char *value_in (char *const *environment, const char *name);

/* The value in ENTRY, "NAME=VALUE", if it has this name; otherwise NULL.  */
const char *value_if_named (const char *entry, const char *name);

#endif
