/* Symspecs: how gprof's options name functions.  */

#ifndef GPROF_MULTI_GPROF_SYMSPEC_H
#define GPROF_MULTI_GPROF_SYMSPEC_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/sort.h"

/* [FILE:][NAME or LINE][@OBJECT].  A part that is absent matches anything. */
struct symspec
{
  char *text; /* All of it: a name may look like a file or a line.  */
  char *file;
  char *name;
  char *object;
  uint32_t line;
};

/* What a symspec is tried against.  */
struct symspec_subject
{
  const char *symbol;
  const char *name; /* Demangled; NULL if only SYMBOL counts, as in gprof.  */
  const char *label;
  const char *short_label;
  const struct profile_object *object;
  struct source_place place;
  uint32_t declared_line;
};

/* Parse the first LENGTH bytes of TEXT.  */
struct symspec symspec_parse (const char *text, size_t length);
void symspec_free (struct symspec *spec);

bool symspec_matches (const struct symspec *spec,
                      const struct symspec_subject *subject);

/* Warn that SPEC matches nothing, and suggest names that are near it.  */
void symspec_explain (const struct symspec *spec,
                      const struct profile *profile);

/* The functions that TEXT names; none after a warning.  Free the items.  */
index_list symspec_functions (const struct profile *profile, const char *text);

#endif
