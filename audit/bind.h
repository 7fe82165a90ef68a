/* Binding the hooks and wrappers.  An audit module has a namespace of its own,
   so no symbol of the program's resolves to it.  Instead, the values of libc's
   dynamic symbols are changed before anything is bound to them, which holds
   for every kind of relocation, for dlsym and for constructors.  */

#ifndef AUDIT_BIND_H
#define AUDIT_BIND_H

#include "libmcount/objects/dynamic.h"
#include "libmcount/wrap/wrapper.h"

/* Whether the module can work with this libc.  */
bool is_supported (const struct dynamic *libc);

/* Whether another copy of this module has bound libc already.  */
bool is_bound_elsewhere (const struct dynamic *libc);

/* The symbols must be writable.  */
void bind_wrappers (const struct dynamic *dynamic, long link_namespace);

#endif
