/* Demangled names as a person wants to read and type them.  A name that is not
   of C++, Rust, D or a Fortran module stays as it is.  */

#ifndef GPROF_MULTI_SHORT_NAME_H
#define GPROF_MULTI_SHORT_NAME_H

#include <stdbool.h>
#include <stddef.h>

/* What a shortened name keeps beside its scopes and its own name.  */
enum name_detail
{
  DETAIL_NONE = 0,
  DETAIL_PARAMETERS = 1, /* With qualifiers and a clone's suffix.  */
  DETAIL_ARGUMENTS = 2   /* Those of templates, and Rust's traits.  */
};

/* NAME without its return type and without what DETAIL, a set of the above,
   does not ask for: "std::vector::push_back".  A new string.  */
char *short_name (const char *name, unsigned detail);

/* A copy of LABEL that takes at most COLUMNS of a terminal.  What gives way
   first is the outer scopes, then the end; the function's own name goes last.
 */
char *fit_label (const char *label, size_t columns);

/* Whether SPEC, which may be a glob, is NAME in full or in a short form, with
   or without its outer scopes.  */
bool name_answers_to (const char *name, const char *spec);

/* NAME from the function's own name on, past its outer scopes.  */
const char *own_name (const char *name);

#endif
