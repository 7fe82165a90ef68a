/* Counting calls into a library that was not recompiled.  The values of its
   dynamic symbols are pointed at stubs before anything is bound to them, so
   that every kind of binding finds the stub, and all agree on the address.  */

#ifndef AUDIT_LIBCALLS_H
#define AUDIT_LIBCALLS_H

#include "libmcount/objects/dynamic.h"

/* Whether GMON_LIBCALLS names the library that was loaded from PATH.  */
bool libcalls_are_wanted (const struct dynamic *dynamic, const char *path);

/* Give stubs to those functions of OBJECT that need them, once its wrappers
   are bound: to all if GMON_LIBCALLS names it, but only to the wrapped ones if
   GMON_COUNT has patched it.  */
void libcalls_bind (const struct dynamic *dynamic, struct object *object);

#endif
