/* Keeping PLT calls as they are without an auditor.  Before glibc 2.35, ld.so
   sends each one through a slow trampoline, which on aarch64 also loses x8
   and the upper halves of the vector registers.  */

#ifndef AUDIT_OLD_LOADER_H
#define AUDIT_OLD_LOADER_H

#include "libmcount/objects/dynamic.h"

/* VERSION is what ld.so passed to la_version.  */
void old_loader_init (unsigned version);

/* Call for each object before it is relocated.  */
void old_loader_bypass (struct link_map *map, const struct dynamic *dynamic);

#endif
