/* Making up for how ld.so mistreats thread-local storage under any auditor: it
   lays the first thread's out before it has loaded the program's libraries. */

#ifndef AUDIT_TLS_H
#define AUDIT_TLS_H

#include "libmcount/objects/dynamic.h"

/* Call before the first library is loaded.  */
void tls_init (void);

/* ld.so has mapped MAP, which comes with the program.  If it would refuse to
   start the program, this restarts it and does not return.  */
void tls_on_object (const struct link_map *map, const struct dynamic *dynamic);

/* ld.so has relocated all of those.  */
void tls_on_relocated (void);

#endif
