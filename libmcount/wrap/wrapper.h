/* Functions of the runtime that stand in for libc's.  Defining one with
   WRAPPER adds it to the table from which audit/ binds them.  */

#ifndef LIBMCOUNT_WRAPPER_H
#define LIBMCOUNT_WRAPPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  MAX_NAMESPACES = 16,
  MAX_WRAPPERS = 192
};

enum wrapper_use
{
  WRAP_DEFAULT_VERSION, /* Older versions may behave otherwise.  */
  WRAP_EVERY_VERSION,
  WRAP_FOR_TOGGLE,
  WRAP_NEVER /* Only libc's function is wanted.  */
};

struct wrapper
{
  const char *name;
  void *ours;
  long use;
};

extern const struct wrapper __start_gmon_wrappers[]
    __attribute__ ((visibility ("hidden")));
extern const struct wrapper __stop_gmon_wrappers[]
    __attribute__ ((visibility ("hidden")));

/* Have the symbol NAME mean OURS.  */
#define BIND(name, ours, use)                                                 \
  static const struct wrapper wrapper_##name                                  \
      __attribute__ ((section ("gmon_wrappers"), used, aligned (8)))          \
      = { #name, ours, use }

#define WRAPPER_FOR(use, type, name, ...)                                     \
  static type wrap_##name (__VA_ARGS__);                                      \
  BIND (name, wrap_##name, use);                                              \
  static type wrap_##name (__VA_ARGS__)

/* Begin the definition of wrap_NAME, with these parameters.  */
#define WRAPPER(type, name, ...)                                              \
  WRAPPER_FOR (WRAP_DEFAULT_VERSION, type, name, __VA_ARGS__)

#define ALIAS(alias, name) BIND (alias, wrap_##name, WRAP_DEFAULT_VERSION)

/* Each link-map namespace has a libc of its own; a wrapper's caller says
   which is meant.  These are for use in a wrapper's own body.  */
#define CALLER __builtin_return_address (0)
#define REAL(name)                                                            \
  ((__typeof__ (&wrap_##name))wrapper_real (&wrapper_##name, CALLER))

void *wrapper_real (const struct wrapper *wrapper, const void *caller);
void wrapper_set_real (const struct wrapper *wrapper, long link_namespace,
                       void *real);

/* The real function of the libc that lies from START up to END, or 0.  */
uintptr_t wrapper_real_between (const struct wrapper *wrapper, uintptr_t start,
                                uintptr_t end);

int *errno_of (const void *caller);

#endif
