/* Turns C++ names into what c++filt prints.  */

#ifndef GPROF_MULTI_DEMANGLE_H
#define GPROF_MULTI_DEMANGLE_H

struct demangler;

struct demangler *demangler_new (void);
void demangler_free (struct demangler *demangler);

/* A new string, or NULL if NAME is not mangled or cannot be demangled.  */
char *demangle (struct demangler *demangler, const char *name);

#endif
